"""The labels in a statement's title rows, and the value that each stands beside."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

_WORDS: dict[str, str] = tomllib.loads(Path(__file__).with_name("labels.toml").read_text("utf-8"))
# Banks stretch a label to fill its cell: `계 좌 번 호`.
LABELS = {
    kind: "|".join(" *".join(word) for word in sorted(words.split(), key=len, reverse=True))
    for kind, words in _WORDS.items()
}
_ANY = "|".join(f"(?P<{kind}>{words})" for kind, words in LABELS.items())
LABEL = re.compile(rf"(?<![^\W\d])(?:{_ANY})(?![^\W\d])", re.IGNORECASE)
TITLE_ROW = rf"(?i)^[\W_]*(?:{'|'.join(LABELS.values())})(?:[\W\d]|$)"  # for Polars


def labelled_values(grid: list[list[str]]) -> Iterator[tuple[str, str]]:
    """A label's value follows it in its cell, or fills the next cell, or else the one below."""
    for index, cells in enumerate(grid):
        for place, cell in enumerate(cells):
            labels = list(LABEL.finditer(cell))
            for label, end in zip(
                labels, [*(label.start() for label in labels[1:]), len(cell)], strict=False
            ):
                if re.search(r"(?:상대방?|입금|연동|가상|모) $", cell[: label.start()]):
                    continue
                value = re.sub(r"^[\s.:=\])】>]+|[\s/|,;\[【<(]+$|\s\S+ ?:.*", "", cell[label.end() : end])
                if not value and label is labels[-1] and not re.search(r"\w", cell[: labels[0].start()]):
                    right = [other.lstrip(": ") for other in cells[place + 1 :] if other.strip(": ")][:1]
                    below = grid[index + 1][place : place + 1] if index + 1 < len(grid) else []
                    value = next((other for other in right + below if not LABEL.match(other)), "")
                if value:
                    yield str(label.lastgroup), value
