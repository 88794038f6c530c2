import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.amount import parse_amounts


def parse_amount(written):
    amount, fault = parse_amounts(pl.Series([written])).row(0)
    if fault:
        raise ValueError(fault)
    return amount


@pytest.mark.parametrize(
    "written",
    [
        *("1500000", "1,500,000원", "₩ 1,500,000", "\\1,500,000", "KRW 1500000.00", "1500000.0"),
        *("1.500.000,00", "1 500 000", "+1500000", "１５０００００", "1.5e6", "1.500000E+06"),
        *("150만 원", "백오십만원", "일금 일백오십만 원정", "1백50만", "1,500천원"),
    ],
)
def test_one_amount_however_spelled(written):
    assert parse_amount(written) == 1_500_000


@pytest.mark.parametrize("written", ["-1,500", "−1500", "(1,500)", "1,500-", "△1,500", "-₩1,500", "₩-1500"])
def test_negatives(written):
    assert parse_amount(written) == -1500


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("1500.5", "fraction"),
        ("0,5", "fraction"),
        ("1.500", "thousands or a fraction"),
        ("1.23E+11", "rounded"),
        ("1억 5천", "left out 만"),
        ("1,50,000", "not a number"),
        ("만만", "not a number"),
        ("삼사만", "not a number"),
        ("100~200만", "not a number"),
        ("$100", "not a number"),
        ("9" * 30, "too large"),
    ],
)
def test_what_is_no_exact_amount(written, cause):
    with pytest.raises(ValueError, match=cause):
        parse_amount(written)


def test_a_dash_is_no_amount_and_no_fault():
    assert parse_amount("-") is None


def test_the_column_settles_what_a_dot_means():
    assert parse_amounts(pl.Series(["1.500", None, "2.000.000"]))["amount"].to_list() == [
        1500,
        None,
        2_000_000,
    ]


@given(st.integers(1, 10**14))
def test_figures_and_words_agree(amount):
    def group(number):
        digits = zip(f"{number:04}", ["천", "백", "십", ""], strict=True)
        return "".join("영일이삼사오육칠팔구"[int(digit)] + unit for digit, unit in digits if digit != "0")

    parts = [
        (amount // 10**power % 10**4, unit) for power, unit in ((12, "조"), (8, "억"), (4, "만"), (0, ""))
    ]
    spellings = [str(amount), f"{amount:,}원", f"{amount}.0"]
    if amount < 10**8 or parts[2][0] or not parts[3][0]:
        spellings += [" ".join(spell(part) + unit for part, unit in parts if part) for spell in (group, str)]
    assert set(parse_amounts(pl.Series(spellings))["amount"]) == {amount}
