"""The plain reading of each run of digits, for callers that already know what the number is."""

from collections.abc import Iterator

from ingest.digits.doubts import plain_figures
from ingest.digits.readings import Reading
from ingest.digits.runs import Cut, find_runs
from ingest.squeezed import Squeezed


def find_numbers(text: str) -> Iterator[Reading]:
    """Syllables that are likelier a word's are left out. Runs of one or two digits are passed over."""
    said = Squeezed(text)
    for run in find_runs(said, Cut.COMMA):
        if kept := plain_figures(said, run):
            yield Reading(digits="".join(figure.digits for figure in kept), figures=kept)
