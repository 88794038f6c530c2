import hashlib
import json
from datetime import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.frames import CALLS
from ringtrace.identity import call_ids

CALL = {"name": "통화", "text": "여보세요 네", "at": datetime(2026, 3, 4, 9), "caller": "02-000-0171"}


def id_of(**changes):
    return call_ids(pl.DataFrame([CALL | changes], CALLS)).item()


def test_the_recipe_is_fixed():
    recipe = '["통화", "2026-03-04T09:00:00", "020000171", "", "여보세요네"]'
    assert id_of() == hashlib.sha256(recipe.encode()).hexdigest()[:20]


def test_spacing_and_hyphens_make_no_new_call():
    assert id_of(text="여보 세요\n네", caller="020000171") == id_of()


@pytest.mark.parametrize(
    "changes",
    [{"name": "통화2"}, {"text": "여보세요 예"}, {"at": None}, {"caller": None, "callee": "020000171"}],
)
def test_anything_else_does(changes):
    assert id_of(**changes) != id_of()


WORDS = st.text('가a "\\\n\t\0\x7f\u3000😀', max_size=6)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=4))
def test_an_id_is_the_hash_of_the_calls_json(rows):
    calls = pl.DataFrame(rows, ["name", "text"], orient="row").with_columns(
        at=pl.datetime(2026, 3, 14, 9, 5), caller=pl.lit("02-555-0100"), callee=pl.lit(None, pl.String)
    )
    lists = ([name, "2026-03-14T09:05:00", "025550100", "", "".join(text.split())] for name, text in rows)
    written = (json.dumps(each, ensure_ascii=False).encode() for each in lists)
    assert call_ids(calls).to_list() == [hashlib.sha256(each).hexdigest()[:20] for each in written]
