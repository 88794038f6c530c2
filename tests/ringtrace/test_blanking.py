"""Every name and number here is invented."""

from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from casefile.letters import letters
from ringtrace.erasure.blanking import Blanker, term_of
from ringtrace.erasure.identifiers import in_name
from ringtrace.erasure.quotations import Quotations

NAMED = Blanker(
    map(term_of, ["01073915286", "91827364555", "탁보람", "라온", "gate-check.example", "Erased"])
)


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("010-7391-5286으로 전화", "(erased)으로 전화"),
        ("+82 10 7391 5286, 010.7391.5286", "(erased), (erased)"),
        ("０１０７３９１５２８６", "(erased)"),
        ("신한 918-27-364555 2,000원", "신한 (erased) 2,000원"),
        ("088:91827364555", "088:(erased)"),
        ("피해자탁보람이 ㈜", "피해자(erased)이 ㈜"),
        ("탁 보람 씨와 라온은", "(erased) 씨와 (erased)은"),
        (normalize("NFD", "탁보람.csv"), "(erased).csv"),
        ("https://Gate-Check.example/a에서", "https://(erased)/a에서"),
        ("erased", "(erased)"),
    ],
)
def test_an_identifier_goes_however_it_is_written(typed, left):
    assert NAMED.blank(typed) == left


@pytest.mark.parametrize(
    "typed",
    [
        "918273645550",
        "191827364555",
        "91,827,364,555원",
        "부탁 보람 있다",
        "카메라온도",
        "agate-check.example",
    ],
)
def test_what_only_contains_its_letters_stays(typed):
    assert NAMED.blank(typed) == typed


@pytest.mark.parametrize(
    ("name", "identifiers"),
    [
        *((word, []) for word in ("통화", "전화사기", "calls", "2026-03-14")),
        ("2026-0314-07", ["2026-0314-07"]),
        ("탁보람통화", ["탁보람"]),
        ("탁보람_010-7391-5286", ["탁보람_010-7391-5286", "탁보람", "01073915286"]),
    ],
)
def test_a_call_that_is_named_by_a_word_takes_that_word_from_no_note(name, identifiers):
    assert in_name(name) == identifiers


@given(st.lists(st.text(" ,.\n…“", max_size=3), min_size=7, max_size=7), st.sampled_from(["NFC", "NFD"]))
def test_a_quotation_goes_however_it_is_punctuated(gaps, form):
    said = "".join(gap + letter for gap, letter in zip(gaps, "딸수술비라고요", strict=True))
    left = Quotations({"딸수술비라고요": said}).blank(normalize(form, f"앞말{said}뒷말"))
    assert letters(left) == "앞말erased뒷말"
