"""The transcriber in force. Readers are handed only a file, so a command sets it around its reading."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from ingest.speech import NEEDS_EXTRA, clock
from records.errors import RingtraceError
from records.transcription import Transcription

if TYPE_CHECKING:
    from ingest.speech.whisper import Whisper

STAGE = "Transcribing (seconds of audio)"
LOADING = "Loading the speech model"
NO_SPEECH = "no speech could be made out in the recording"

_current: ContextVar["Transcriber | None"] = ContextVar("transcriber", default=None)


class Memory(Protocol):
    """`sound` is the SHA-256 of the file, and `original` of the evidence, which differs if it is locked."""

    def recall(self, sound: str) -> Transcription | None: ...

    def keep(self, sound: str, original: str, transcription: Transcription) -> None: ...


class Transcriber:
    def __init__(
        self,
        model: str | None,
        progress: Callable[[str, int, int | None], None],
        memory: Memory | None = None,
    ) -> None:
        """With no model, it only recalls."""
        self._name, self._progress, self._memory = model, progress, memory
        self._whisper: Whisper | RingtraceError | None = None

    @contextmanager
    def in_force(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def transcribe(self, name: str, content: bytes, original: bytes) -> Transcription:
        hashes = sha256(content).hexdigest(), sha256(original).hexdigest()
        found = (self._memory and self._memory.recall(hashes[0])) or self._hear(name, content)
        if self._memory and self._name:
            self._memory.keep(*hashes, found)
        return found

    def _hear(self, name: str, content: bytes) -> Transcription:
        if self._name is None:
            raise RingtraceError("it is a recording, which only `ingest` and `classify` transcribe")
        if not (find_spec("av") and find_spec("transformers")):
            raise RingtraceError(NEEDS_EXTRA)
        from ingest.speech import hearing, voices
        from ingest.speech.sound import Sound

        # All of it is decoded once first, so that a bad file is refused before a model is fetched.
        sound = Sound(content)
        tracks = voices.tracks(sound.blocks())
        seconds = len(tracks[0].level) / voices.PER_SECOND
        if not any(track.spoken.any() for track in tracks):
            raise RingtraceError(NO_SPEECH)
        flaws = [f"{sound.bad_packets:,} damaged packets were skipped"] * (sound.bad_packets > 1)
        if sound.stated_seconds > 1.05 * seconds + 1:
            flaws.append(f"it may be cut short: it ends at {clock(seconds)} of {clock(sound.stated_seconds)}")
        whisper, total = self._model(self._name), round(seconds)
        heard = hearing.hear(sound.blocks(), tracks, whisper, lambda done: self._progress(STAGE, done, total))
        self._progress(STAGE, total, total)
        if not heard.segments:
            raise RingtraceError(NO_SPEECH)
        return Transcription(
            name, whisper.name, round(seconds, 2), list(heard.segments), heard.unheard, flaws
        )

    def _model(self, name: str) -> "Whisper":
        """One that fails to load is not tried again for each file of a folder."""
        if self._whisper is None:
            self._progress(LOADING, 0, None)
            from ingest.speech.whisper import Whisper

            try:
                self._whisper = Whisper(name, lambda line: self._progress(line, 0, None))
            except RingtraceError as error:
                self._whisper = error
        if isinstance(self._whisper, RingtraceError):
            raise self._whisper
        return self._whisper


def current() -> Transcriber:
    return _current.get() or Transcriber(None, lambda *_: None)
