"""The words first heard in each recording. They are unmasked, so they lie in the evidence folder."""

import json
from dataclasses import asdict
from pathlib import Path
from sqlite3 import Connection

from casefile import imports
from casefile.tables import AMONG, listed
from records.errors import RingtraceError
from records.transcription import Transcription

FOLDER = "transcriptions"


class Transcriptions:
    """Each is named by two hashes: the sound's, and its original's, which differs if that is locked."""

    def __init__(self, evidence: Path) -> None:
        self._evidence, self._folder = evidence, evidence / FOLDER

    def recall(self, sound: str) -> Transcription | None:
        return self._first(f"{sound}-*.json")

    def of_original(self, original: str) -> Transcription | None:
        return self._first(f"*-{original}.json")

    def keep(self, sound: str, original: str, transcription: Transcription) -> None:
        """The caller holds the workspace's lock, as for `sweep`."""
        content = json.dumps(asdict(transcription), ensure_ascii=False).encode()
        imports._put(self._evidence, self._folder / f"{sound}-{original}.json", content)

    def sweep(self) -> None:
        """None outlives its recording."""
        for path in self._folder.glob("*.json"):
            if not imports.place(self._evidence, path.stem.partition("-")[2]).exists():
                path.unlink()

    def _first(self, pattern: str) -> Transcription | None:
        for path in self._folder.glob(pattern):
            try:
                return Transcription(**json.loads(path.read_bytes()))
            except (ValueError, TypeError) as error:
                raise RingtraceError(f"its transcription is damaged; restore or delete {path}") from error
        return None


def delivered_with(db: Connection, sha256: str, paths: list[str]) -> list[tuple[str, str]]:
    """The path and hash of the standing imports from these paths that came in one delivery with this file."""
    sql = f"""
        SELECT DISTINCT i.path, i.sha256 FROM imports mine
        JOIN receipts own ON own.import = mine.id JOIN receipts other ON other.delivery = own.delivery
        JOIN imports i ON i.id = other.import
        WHERE mine.sha256 = ? AND other.path IN {AMONG} ORDER BY i.id
    """
    return db.execute(sql, (sha256, *listed(paths))).fetchall()
