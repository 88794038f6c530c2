"""Reading uploads. The readers see each one's name, while its bytes come from a file that has another."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from casefile import imports
from casefile.folder import Casefile
from casefile.receipts import Hold
from ingest.hiding import hidden_path
from ingest.readers import Refusal, SourceFile
from ingest.readers.files import read_opened
from ingest.readers.loading import check_file, refusal_of
from ingest.readers.walking import Opened, Walk
from records.errors import RingtraceError
from ringtrace.layouts import add_layout
from ringtrace.progress import Progress
from ringtrace.tally import Tally


@dataclass(frozen=True)
class Arrival:
    name: str
    file: Path
    wanted: Path | None = None  # one member, if it is a zip

    @classmethod
    def held(cls, casefile: Casefile, hold: dict[str, Any]) -> Self:
        whole = hold["path"] == hold["name"] or "*" in hold["path"]  # a masked name finds no member
        wanted = None if whole else Path(hold["path"])
        return cls(hold["name"], casefile.evidence / imports.HELD / hold["sha256"], wanted)


class _NamedWalk(Walk):
    def into(self, arrival: Arrival) -> Iterator[Opened | Refusal]:
        path = Path(arrival.name)
        # As on the command line, a hidden file is read if it is given by itself.
        if len(path.parts) > 1 and self._skips(path, path.parts):
            return
        try:
            check_file(path, arrival.file.stat().st_size)
            yield from self._open(Opened(path, arrival.file.read_bytes()), arrival.wanted, 0, None)
        except (OSError, RingtraceError) as error:
            yield refusal_of(path, error)


def read(
    casefile: Casefile, arrivals: Sequence[Arrival], password: str | None, tally: Tally, progress: Progress
) -> Iterator[SourceFile | Refusal]:
    """An upload that a password or a layout would open is held, so that nobody has to send it again."""
    walk = _NamedWalk(password, tally.skip)
    for done, arrival in enumerate(arrivals):
        sha256 = None
        if len(arrivals) > 1:
            progress("Opening files", done, len(arrivals))
        for file in walk.into(arrival):
            found = file if isinstance(file, Refusal) else read_opened(file, casefile.layouts)
            if isinstance(found, Refusal) and (found.password or found.unmapped):
                sha256 = sha256 or imports.hold(casefile.evidence, arrival.file.read_bytes())
                locked = isinstance(file, Refusal) or file.encrypted is not None
                preview = json.dumps(asdict(found.unmapped)) if found.unmapped else None
                needs = "password" if found.password else "columns"
                tally.holds[id(found)] = Hold(
                    sha256, hidden_path(Path(arrival.name)).as_posix(), needs, locked, preview
                )
            yield found


def save_layout(casefile: Casefile, arrival: Arrival, layout: dict[str, Any], password: str | None) -> None:
    file = next(_NamedWalk(password).into(arrival))
    if isinstance(file, Refusal):
        raise RingtraceError(file.cause)
    add_layout(file, layout["columns"], kind=layout["kind"], bank=layout["bank"], workspace=casefile.folder)
