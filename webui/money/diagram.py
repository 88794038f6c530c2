"""Where a folded trace's boxes and streams are drawn."""

from dataclasses import dataclass
from functools import partial
from math import sqrt

from webui.money.folding import Box, Folded, Key, Stream

WIDTH, HEIGHT, GAP, ROW, MARGIN, HEAD = 176, 80, 76, 96, 12, 34
THICKEST = 13
RETURNS = 8  # streams that do not go to the next column, which tangle if there are many


@dataclass(frozen=True)
class Line:
    path: str
    width: float
    stream: Stream
    back: bool
    tip: tuple[float, float]
    leftward: bool = False


@dataclass(frozen=True)
class Diagram:
    width: int
    height: int
    heads: list[tuple[int, int]]  # x, and the column's number
    boxes: list[tuple[int, int, Box]]
    lines: list[Line]
    folded: int  # accounts and parties that have no box of their own
    undrawn: int  # transfers that have no line


def draw(folded: Folded) -> Diagram:
    columns = {box.key: box.column for column in folded.columns for box in column}
    forward = {ends: one for ends, one in folded.streams.items() if columns[ends[1]] == columns[ends[0]] + 1}
    others = sorted(
        (pair for pair in folded.streams.items() if pair[0] not in forward), key=lambda p: -p[1].amount
    )
    corners = _corners(folded, forward)
    largest = max((stream.amount for stream in folded.streams.values()), default=1)

    def thickness(stream: Stream) -> float:
        return round(max(1.5, THICKEST * sqrt(stream.amount / largest)), 1)

    def port(ends: tuple[Key, Key], side: int) -> float:
        """Streams leave and meet a box in the order of their other ends, so that they do not cross there."""
        rivals = sorted(
            (pair for pair in forward if pair[side] == ends[side]), key=lambda p: corners[p[1 - side]]
        )
        step = min(16, (HEIGHT - 24) / len(rivals))
        return round(
            corners[ends[side]][1] + HEIGHT / 2 + step * (rivals.index(ends) - (len(rivals) - 1) / 2), 1
        )

    lines = []
    for ends, stream in forward.items():
        left, right, start, end = (
            corners[ends[0]][0] + WIDTH,
            corners[ends[1]][0],
            port(ends, 0),
            port(ends, 1),
        )
        middle = (left + right) / 2 - 4
        path = f"M{left} {start}C{middle} {start} {middle} {end} {right - 7} {end}"
        lines.append(Line(path, thickness(stream), stream, False, (right, end)))
    floor = max((y for _, y in corners.values()), default=0) + HEIGHT
    lanes = 0
    for number, ((source, target), stream) in enumerate(others[:RETURNS]):
        (x, y), (to_x, to_y) = corners[source], corners[target]
        start, end, aside = y + HEIGHT - 8, to_y + HEIGHT - 8, 14 + 4 * number
        if x == to_x:
            bend = x + WIDTH + aside + 26
            path = f"M{x + WIDTH} {start}C{bend} {start} {bend} {to_y + 8} {x + WIDTH + 7} {to_y + 8}"
            lines.append(Line(path, 1.5, stream, True, (x + WIDTH, to_y + 8), leftward=True))
        else:
            lanes += 1
            path = f"M{x + WIDTH} {start}h{aside}V{floor + 8 + 8 * lanes}H{to_x - aside}V{end}H{to_x - 7}"
            lines.append(Line(path, 1.5, stream, True, (to_x, end)))
    boxes = [(*corners[box.key], box) for column in folded.columns for box in column]
    return Diagram(
        max((x for x, _ in corners.values()), default=0) + WIDTH + (GAP - MARGIN if others else MARGIN),
        floor + MARGIN + (8 + 8 * lanes if lanes else 0),
        [(corners[column[0].key][0], column[0].column) for column in folded.columns],
        boxes,
        lines,
        sum(box.members for *_, box in boxes if box.key.kind in ("more", "beyond")),
        folded.within + sum(stream.transfers for _, stream in others[RETURNS:]),
    )


def _corners(folded: Folded, forward: dict[tuple[Key, Key], Stream]) -> dict[Key, tuple[int, int]]:
    """Each box is as near as may be to those before it, and then each payer to those that it paid."""
    corners: dict[Key, tuple[int, int]] = {}
    tallest = max(map(len, folded.columns), default=0)

    def height(side: int, box: Box) -> tuple[bool, float]:
        met = [(ends[1 - side], one.amount) for ends, one in forward.items() if ends[side] == box.key]
        total = sum(amount for _, amount in met)
        return box.key.kind == "more", sum(corners[key][1] * amount / total for key, amount in met)

    numbered = list(enumerate(folded.columns))
    for side, columns in ((1, numbered), (0, numbered[:1])):
        for place, column in columns:
            top = HEAD + (tallest - len(column)) * ROW // 2
            for row, box in enumerate(sorted(column, key=partial(height, side))):
                corners[box.key] = (MARGIN + place * (WIDTH + GAP), top + row * ROW)
    return corners
