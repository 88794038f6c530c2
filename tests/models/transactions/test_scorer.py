import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.transactions import storage
from models.transactions.density import Method
from models.transactions.scorer import ROW_SCORES
from records.errors import RingtraceError
from tests.models.transactions.invented import payments, trained

TABLE = payments(200, 10, seed=3)
USUAL = {"amount": 20_000.0, "fee": 200.0, "distance": 20.0, "today": 10.0}


def with_gaps(table):
    return table.with_columns(pl.when(pl.col("serial") % 5 > 0).then("fee"))


@pytest.fixture(scope="module", params=Method)
def scorer(request):
    return trained(with_gaps(payments(800)), with_gaps(payments(300, 25, seed=1)), request.param).scorer


@pytest.fixture(scope="module")
def mixture():
    return trained(with_gaps(payments(2000))).scorer


def answer(scorer, **changes):
    return scorer.answer(pl.DataFrame([USUAL | changes])).row(0, named=True)


def test_a_score_depends_on_the_values_of_its_row_alone(scorer):
    expected = scorer.answer(TABLE)
    respelled = TABLE.select(reversed(scorer.columns)).cast(pl.String).rename(str.upper)
    assert scorer.answer(respelled.reverse()).reverse().equals(expected)
    assert scorer.answer(pl.concat([TABLE] * 45)).tail(200).equals(expected)
    assert expected.schema == scorer.answer(TABLE.clear()).schema == ROW_SCORES
    assert expected["reason"].is_not_null().equals(expected["flagged"])


cell = st.one_of(st.none(), st.floats(), st.floats(0, 50))


@given(st.lists(st.tuples(cell, cell, cell, cell), min_size=1, max_size=5))
@pytest.mark.filterwarnings("error")
def test_any_row_has_a_finite_score_or_a_reason(scorer, rows):
    table = pl.DataFrame(rows, dict.fromkeys(USUAL, pl.Float64), orient="row")
    for row, (score, flagged, status, reason) in zip(rows, scorer.answer(table).iter_rows(), strict=True):
        if score is None:
            assert (flagged, status) == (False, "not scored") and reason
            assert not np.isfinite(np.array(row, float)).all()
        else:
            assert np.isfinite(score) and (reason or not flagged)


def test_a_flag_names_the_unusual_column_and_no_other(mixture):
    reason = answer(mixture, distance=90.0)["reason"]
    assert reason.startswith("distance is 90 (usually 1") and ";" not in reason


def test_a_flag_can_rest_on_a_relation_between_ordinary_values(mixture):
    clauses = set(answer(mixture, fee=900.0)["reason"].split("; "))
    assert clauses == {"fee is 900 (high for a row like this)", "amount is 20000 (low for a row like this)"}


def test_a_blank_is_scored_only_where_normal_rows_have_blanks(mixture):
    assert list(answer(mixture, fee=None, amount=150_000.0).values())[1:] == [
        False,
        "not flagged",
        "blank: fee",
    ]
    assert answer(mixture, fee=None, distance=90.0)["flagged"]
    assert list(answer(mixture, amount=None).values()) == [None, False, "not scored", "blank: amount"]
    assert list(answer(mixture, fee="12x").values()) == [None, False, "not scored", "not a number: fee"]


def test_a_stored_scorer_gives_the_same_answers(scorer, tmp_path):
    storage.save(scorer, {}, tmp_path)
    assert storage.load(tmp_path).answer(with_gaps(TABLE)).equals(scorer.answer(with_gaps(TABLE)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "newer Ringtrace"), ({"sha256": "0"}, "damaged"), ({"columns": ["fee"]}, "columns")],
)
def test_a_model_that_cannot_be_trusted_is_refused(mixture, tmp_path, change, cause):
    storage.save(mixture, {}, tmp_path)
    config = tmp_path / storage.CONFIG
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(RingtraceError, match=cause):
        storage.load(tmp_path)
