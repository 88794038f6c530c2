import math

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.calls.rule import FLAG_FROM, UNCERTAIN_FROM, decide
from models.calls.scorable import count_syllables
from records.frames import Reason, Status
from tests.models.calls.invented import HONEST, SCAM


def answer(logit, supported=True, text=SCAM):
    objection = pl.Series([None if supported else Reason.NO_FACTS.value], dtype=pl.String)
    outputs = pl.DataFrame({"logit": [logit], "scam_type": "loan", "objection": objection})
    outputs = outputs.with_columns(syllables=count_syllables(pl.lit(text)))
    return decide(pl.Series([text]), outputs).row(0, named=True)


@pytest.mark.parametrize(
    ("score", "supported", "status", "reason", "scam_type"),
    [
        (FLAG_FROM, True, Status.FLAGGED, None, "loan"),
        (FLAG_FROM - 1e-5, True, Status.UNCERTAIN, Reason.WEAK_EVIDENCE, "loan"),
        (0.999999, False, Status.UNCERTAIN, Reason.NO_FACTS, "loan"),
        (UNCERTAIN_FROM, False, Status.UNCERTAIN, Reason.WEAK_EVIDENCE, "loan"),
        (UNCERTAIN_FROM - 1e-5, True, Status.NOT_FLAGGED, None, None),
    ],
)
def test_each_band(score, supported, status, reason, scam_type):
    assert answer(math.log(score / (1 - score)), supported) == {
        "score": pytest.approx(score, abs=1e-6),
        "flagged": status == Status.FLAGGED,
        "scam_type": scam_type,
        "status": status,
        "reason": reason,
    }


@given(st.floats(allow_nan=False) | st.floats(-3, 3), st.booleans())
def test_a_flag_needs_a_fact_and_the_score_as_shown(logit, supported):
    call = answer(logit, supported)
    assert 0 <= call["score"] <= 1
    assert call["flagged"] == (supported and call["score"] >= FLAG_FROM)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", Reason.EMPTY),
        (" \n", Reason.EMPTY),
        ("여보세요", Reason.TOO_SHORT),
        ("네 " * 100, Reason.TOO_SHORT),
        ("010 1234 5678", Reason.TOO_SHORT),
        ("This is the prosecutor, so move your money now. 네", Reason.NOT_KOREAN),
        ("这里是检察院请马上转账", Reason.NOT_KOREAN),
    ],
)
def test_what_cannot_be_scored_is_neither_flagged_nor_called_safe(text, reason):
    assert answer(9.0, text=text) == {
        "score": None,
        "flagged": False,
        "scam_type": None,
        "status": Status.NOT_SCORED,
        "reason": reason,
    }


@pytest.mark.parametrize(
    "text",
    [
        HONEST + " and then the rest of it went on in English" * 3,
        "OOO XXX " * 200 + HONEST,
        "네 " * 500 + SCAM,
    ],
    ids=["half English", "masked names", "a slow start"],
)
def test_untidy_korean_is_scored(text):
    assert answer(9.0, text=text)["status"] == Status.FLAGGED
