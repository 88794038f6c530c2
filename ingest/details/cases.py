"""Case numbers: a year, a word for the kind of case, and a serial number."""

import re
from collections.abc import Iterator

from ingest.details.speech import Detail, Spans
from ingest.details.words import PHRASES, one_of
from ingest.numbers import find_numbers
from records.links import Mention

_CASE = PHRASES["case"]
ANCHORS = {"case": [*_CASE["cues"], *(mark for mark in _CASE["marks"] if len(mark) > 1)]}
_NUMBER = re.compile(
    rf"(20[0-3]\d){one_of(_CASE['fillers'])}{{0,4}}({one_of(_CASE['marks'])})"
    rf"{one_of(_CASE['fillers'] + _CASE['marks'])}{{0,8}}(\d{{3,6}})"
)


def find_cases(text: str, spans: Spans) -> Iterator[Detail]:
    for begin, end in spans["case"]:
        start = max(0, begin - 20)
        window = text[start : end + 30]
        for number in find_numbers(window):
            if len(number.digits) == len(number.written):
                window = window[: number.start] + number.digits + window[number.end :]
        for found in _NUMBER.finditer(window):
            year, mark, serial = found.groups()
            key = f"{year}-{int(serial)}"
            yield Detail(
                Mention.CASE, year + mark + serial, key, 0.9, start + found.start(), start + found.end()
            )
