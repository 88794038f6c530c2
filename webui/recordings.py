"""Which recording goes with a call, and who may hear it just now."""

import mmap
import time
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from threading import Lock

from casefile import imports, transcriptions
from casefile.folder import Casefile
from ingest.speech import SUFFIXES
from webui.evidence import original_bytes
from webui.needs.calls import Locked, Missing
from webui.pipeline import Unavailable

PERMIT_SECONDS = 4 * 3600
MOST_PERMITS = 32
NEEDS_EXTRA = 'Playing a recording needs the speech extra: pip install ".[speech]"'
_ZIP = b"PK\x03\x04"


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str
    transcribed: bool  # here; otherwise it only came with the call's transcript


def source_of(casefile: Casefile, call: str) -> Source | None:
    with casefile.read() as db:
        sources = imports.sources_of(db, call).select("path", "row", "sha256").rows()
        for path, _, sha256 in sources:
            if PurePath(path).suffix.lower() in SUFFIXES:
                return Source(PurePath(path).name, sha256, True)
        # Only from one delivery, since any day's upload may be named `call`. A table holds many calls.
        for path, sha256 in ((path, sha256) for path, row, sha256 in sources if row is None):
            stem = path.removesuffix(PurePath(path).suffix)
            paths = [stem, *(stem + case(suffix) for suffix in SUFFIXES for case in (str.lower, str.upper))]
            for other, its in transcriptions.delivered_with(db, sha256, paths):
                if PurePath(other).suffix.lower() in SUFFIXES:
                    return Source(PurePath(other).name, its, False)
    return None


@dataclass(frozen=True)
class Audio:
    content: mmap.mmap
    media_type: str
    until: float


def playable(casefile: Casefile, source: Source, password: str) -> Audio:
    """The copy lies in a file with no name, which goes with its permit or its process."""
    if not find_spec("av"):
        raise Unavailable(NEEDS_EXTRA)
    from ingest.speech.sound import Sound

    content = original_bytes(casefile, source.sha256)
    sound = Sound(content := _unlocked(content, password) if content.startswith(_ZIP) else content)
    with TemporaryFile(dir=casefile.evidence) as file:
        file.write(content) if sound.media_type else sound.write_wav(file)
        file.flush()
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return Audio(mapped, sound.media_type or "audio/wav", time.monotonic() + PERMIT_SECONDS)


def _unlocked(content: bytes, password: str) -> bytes:
    """A member of a locked zip is kept as a locked zip of its own."""
    from ingest.readers.source import LockedError
    from ingest.readers.walking import Opened, Walk

    try:
        opened = next(Walk(password)._open(Opened(Path("kept.zip"), content), None, 0, None))
    except LockedError as error:
        raise Locked(Missing.WRONG_PASSWORD if password else Missing.LOCKED) from error
    if not isinstance(opened, Opened):
        raise Unavailable(Missing.UNREADABLE)
    return opened.content


class Permits:
    """A reason is stated once by each person for each call, and not for each of a player's requests."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], Audio] = {}
        self._lock = Lock()

    def give(self, person: str, call: str, audio: Audio) -> None:
        with self._lock:
            self._given.pop((person, call), None)
            self._given = dict([*self._given.items(), ((person, call), audio)][-MOST_PERMITS:])

    def audio(self, person: str, call: str) -> Audio | None:
        with self._lock:
            self._given = {key: one for key, one in self._given.items() if one.until > time.monotonic()}
            return self._given.get((person, call))
