import hashlib
from datetime import datetime

import polars as pl
import pytest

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
