import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from casefile.merging import merged


@pytest.mark.parametrize(
    ("base", "theirs", "mine", "expected"),
    [
        ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"),
        ("a\nb", "A\nb", "a\nB", "A\nB"),
        ("a", "a\nx", "a\ny", "a\nx\ny"),
        ("", "x", "y", "x\ny"),
        ("a\nb\nc", "a\nc", "a\nb\nc\nd", "a\nc\nd"),
        ("a\nb\nc", "A\nb\nc", "A\nb\nC", "A\nb\nC"),
        ("a", "x", "y", None),
        ("a\nb", "a", "a\nB", None),
        ("a\nb\nc", "a\nX", "a\nb\nnew\nc", None),
    ],
)
def test_lines_merge_unless_both_changed_one(base, theirs, mine, expected):
    assert merged(base, theirs, mine, by_line=True) == expected


def test_a_field_of_one_line_is_never_spliced():
    assert merged("", "x", "y", by_line=False) is None
    assert merged("a", "b", "a", by_line=False) == "b"
    assert merged("a", "a", "c", by_line=False) == "c"


@settings(max_examples=200)
@given(st.lists(st.tuples(*[st.sampled_from(["keep", "keep", "change", "drop", "add"])] * 2), max_size=6))
def test_a_merge_keeps_every_line_that_either_wrote_and_none_that_either_took_out(plan):
    base, sides = [f"line {place}" for place in range(len(plan))], ([], [])
    for line, steps in zip(base, plan, strict=True):
        for side, step in enumerate(steps):
            new = f"{line} by {side}"
            sides[side].extend({"keep": [line], "change": [new], "drop": [], "add": [line, new]}[step])
    result = merged(*("\n".join(lines) for lines in (base, *sides)), by_line=True)
    theirs, mine = map(set, sides)
    if result is None:
        assert theirs != set(base) != mine
    else:
        assert sorted(result.splitlines()) == sorted(((theirs | mine) - set(base)) | (theirs & mine))
