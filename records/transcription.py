"""What a speech model made of a recording."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Transcription:
    name: str  # of the file when it was first heard, which names the call
    model: str
    seconds: float
    segments: list[tuple[float | None, str | None, str]] = field(repr=False)  # start, speaker, unmasked words
    unheard: list[tuple[float, float]]  # where there is a voice, and no words that can be trusted
    flaws: list[str]  # of the file
