"""The signs that Whisper wrote what nobody said."""

import re
from collections.abc import Sequence
from typing import NamedTuple

LEAST_CONFIDENCE = -1.2
FASTEST = 14  # syllables a second, which is twice the pace of quick speech

# People repeat themselves too: `네 네 네 네`, the zeros of a number, a sentence said twice.
_LOOP = re.compile(r"(.)\1{15}|(.{2,3}?)\2{7}|(.{4,9}?)\3{4}|(.{10,100}?)\4{2}")
# Whisper learnt from subtitles, whose credits stand over silence and music.
_CREDITS = re.compile(
    "시청해주(?:셔서|신)|구독(?:과|및|하고)?좋아요|좋아요(?:와|및)?구독|다음(?:영상|시간)에서?(?:만나|뵙)"
    "|(?:mbc|kbs|sbs|ytn|jtbc)뉴스.{2,4}입니다|자막(?:제공|제작|by|은설정)|한글자막|유료광고를포함"
    "|영상(?:을|끝까지)?봐주셔서|thank(?:s|you)forwatching|subtitlesby|amaraorg"
)


class Phrase(NamedTuple):
    start: float  # seconds into what was heard
    end: float
    text: str
    confidence: float  # the mean log-probability of its tokens


def loops(text: str) -> bool:
    return bool(_LOOP.search(_letters(text)))


def before_loop(phrases: Sequence[Phrase]) -> int:
    """How many of the phrases end before the first repetition sets in."""
    letters = [_letters(phrase.text) for phrase in phrases]
    loop = _LOOP.search("".join(letters))
    return sum(not loop or sum(map(len, letters[: n + 1])) <= loop.start() for n in range(len(letters)))


def invented(phrase: Phrase, spoken_seconds: float) -> bool:
    """`spoken_seconds` is how long there is a voice between the phrase's start and end."""
    letters = _letters(phrase.text)
    return (
        not letters
        or not phrase.confidence >= LEAST_CONFIDENCE
        or len(re.findall("[가-힣]", letters)) > FASTEST * spoken_seconds
        or not spoken_seconds
        or bool(_CREDITS.search(letters))
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
