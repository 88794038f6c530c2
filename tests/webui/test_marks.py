from hypothesis import given
from hypothesis import strategies as st

from webui.marks import runs_by_turn


@st.composite
def transcripts(draw):
    lines = draw(st.lists(st.text("가나다 ", min_size=1, max_size=8), min_size=1, max_size=5))
    text, turns, start = "\n".join(lines), [], 0
    for line in lines:
        turns.append((start, start + len(line)))
        start += len(line) + 1
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    return text, turns, {str(key): tuple(span) for key, span in enumerate(draw(st.lists(edges, max_size=6)))}


@given(transcripts())
def test_runs_spell_each_turn_and_each_span(transcript):
    text, turns, spans = transcript
    by_turn = runs_by_turn(text, turns, spans)
    assert "\n".join("".join(run.text for run in runs) for runs in by_turn) == text
    for key, (start, end) in spans.items():
        covered = [run for runs in by_turn for run in runs if key in run.spans]
        assert "".join(run.text for run in covered) == text[start:end].replace("\n", "")
        assert [run for runs in by_turn for run in runs if key in run.opens] == covered[:1]
