"""Two people's edits of one text, made into one."""

from difflib import SequenceMatcher

_Edit = tuple[int, int, tuple[str, ...]]  # these lines stand in place of base[start:end]


def merged(base: str, theirs: str, mine: str, *, by_line: bool) -> str | None:
    """None if both changed the same line. Where both added lines at one place, theirs come first."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    if not by_line:
        return None
    lines = base.split("\n") if base else []
    edits = dict.fromkeys([*_edits(lines, theirs), *_edits(lines, mine)])
    result, reached = list[str](), 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        if start < reached:
            return None
        result += [*lines[reached:start], *new]
        reached = end
    return "\n".join([*result, *lines[reached:]])


def _edits(lines: list[str], text: str) -> list[_Edit]:
    new = text.split("\n") if text else []
    steps = SequenceMatcher(None, lines, new).get_opcodes()
    return [(start, end, tuple(new[first:last])) for tag, start, end, first, last in steps if tag != "equal"]
