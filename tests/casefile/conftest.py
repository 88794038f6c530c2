from datetime import datetime

import polars as pl
import pytest

from casefile import calls, scores
from casefile.folder import Casefile
from records import frames


def frame(schema, *rows):
    return pl.DataFrame(list(rows), schema, orient="row")


@pytest.fixture
def turns():
    return frame(
        frames.TURNS,
        ("b", 0, 0, 5, "발신자", "perpetrator", 1.5),
        ("b", 1, 6, 13, None, "unknown", None),
        ("a", 0, 0, 4, None, "unknown", None),
    )


@pytest.fixture
def batch():
    """Two invented calls. The second has no facts."""
    return frames.CallBatch(
        calls=frame(
            frames.CALLS,
            (
                "b",
                "첫째",
                datetime(2026, 3, 4, 9, 30, 1, 500),
                "020000171",
                None,
                "검사입니다\n지금 보내세요",
            ),
            ("a", "둘째", None, None, None, "여보세요"),
        ),
        entities=frame(frames.ENTITIES, ("b", 0, "caller", "caller"), ("b", 1, "prosecutor", "검사")),
        facts=frame(
            frames.FACTS,
            ("b", 0, "impersonate", "statement", 0, 1, 0, 5),
            ("b", 1, "demand_transfer", "demand", 1, 0, 6, 13),
        ),
        quotes=frame(
            frames.QUOTES, ("b", 0, 0, "perpetrator", "검사입니다"), ("b", 1, 1, "unknown", "지금 보내세요")
        ),
        qualifiers=frame(frames.QUALIFIERS, ("b", 1, "urgency", "immediate")),
    )


@pytest.fixture
def scoring():
    return frames.Scoring(
        scores=frame(
            frames.SCORES,
            ("b", 0.9, True, "authority", "flagged", None, 0.5, 0.3, 0.2, "v1"),
            ("a", None, False, None, "not scored", frames.Reason.TOO_SHORT.value, None, None, None, "v1"),
        ),
        fact_attention=frame(frames.FACT_ATTENTION, ("b", 0, 0.25), ("b", 1, 0.75)),
        qualifier_attention=frame(frames.QUALIFIER_ATTENTION, ("b", 1, "urgency", "immediate", 1.0)),
        passages=frame(frames.PASSAGES, ("b", 0, 13, 1.0)),
    )


@pytest.fixture
def casefile(tmp_path, batch, turns):
    made = Casefile.create(tmp_path / "work space #1")
    with made.write() as db:
        calls.add(db, batch.calls, turns)
        calls.save_facts(db, ["b", "a"], batch, batch.quotes, "cues-1")
        scores.request(db, ["b", "a"], None)
    return made
