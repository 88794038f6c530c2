"""SRT and WebVTT: one call a file.

pysubs2 reads the times and the styling. Its reader of whole files is not used: it takes WebVTT's notes and
cue names for speech, drops the voices, and drops a cue's last line where that is a number.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from ingest.readers import limits
from ingest.readers.segments import Segment, call_of
from ingest.readers.source import SourceFile, decode
from records.errors import RingtraceError

SUFFIXES = [".srt", ".vtt"]

OPENING = re.compile(r"\s*(?:WEBVTT|\d+\s+[\d:,.]+ ?-->)")
_TIMING = re.compile(r"^[ \t]*([\d:,.]+)[ \t]*--?>[ \t]*\d+:.*\n", re.MULTILINE)
_ASIDE = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b(?:.+)?(?:\n.+)*")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_TAG = re.compile(r"</?(?:[bciusv]|font|lang|ruby|rt)\b[^<>]{0,200}>|<[\d:.]+>", re.IGNORECASE)
_BYTES_A_CHARACTER = 20  # with the times and tags around it


def read(path: Path, content: bytes) -> SourceFile:
    if len(content) > _BYTES_A_CHARACTER * limits.CALL_CHARACTERS:
        raise RingtraceError(limits.TOO_LONG)
    limits.check(content.count(b"->"), limits.SEGMENTS, "cues")
    text = "".join(line.strip() + "\n" for line in re.split(r"\r*\n|\r", decode(content)))
    is_vtt = text.lstrip().startswith("WEBVTT") or path.suffix.lower() == ".vtt"
    before, *rest = _TIMING.split(_ASIDE.sub("\n", text) if is_vtt else text)
    if not rest:
        raise RingtraceError("it has no line of times, such as 00:00:01,000 --> 00:00:04,000")
    # What stands above the next cue's times is that cue's name or number.
    numbered = re.search(r"^\d+\n+\Z", before[-20:], re.MULTILINE) is not None
    bodies = [_without_name(body, is_vtt, numbered) for body in rest[1:-1:2]] + rest[-1:]
    found = [part for time, body in zip(rest[::2], bodies, strict=True) for part in _voices(time, body)]
    return call_of(path, content, found, "WebVTT" if is_vtt else "SRT")


def _without_name(body: str, is_vtt: bool, numbered: bool) -> str:
    above, _, last = body.rstrip("\n").rpartition("\n")
    stands_alone = (above.endswith("\n") or body == f"\n{last}\n") and not body.endswith("\n\n")
    return (
        above if (numbered and last.isdecimal()) or (stands_alone and (is_vtt or last.isdecimal())) else body
    )


def _voices(time: str, body: str) -> Iterator[Segment]:
    from pysubs2 import SSAEvent

    start, parts = _seconds(time), ["", *_VOICE.split(body)]
    for voice, words in zip(parts[::2], parts[1::2], strict=True):
        plain = SSAEvent(text=_TAG.sub("", words)).plaintext if "{\\" in words else _TAG.sub("", words)
        yield Segment(start, html.unescape(voice) or None, " ".join(html.unescape(plain).split()))


def _seconds(time: str) -> float | None:
    from pysubs2.time import TIMESTAMP, TIMESTAMP_SHORT, timestamp_to_ms

    whole = time if time.count(":") > 1 else f"0:{time}"
    found = TIMESTAMP.fullmatch(whole) or TIMESTAMP_SHORT.fullmatch(whole)
    return timestamp_to_ms(found.groups()) / 1000 if found else None
