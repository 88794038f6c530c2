import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from records.account import bank_code, bank_name, parse_account, parse_accounts, plain_digits


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("004", "국민|KB국민은행|kb 국민|Kookmin Bank|4|4.0|0004|국민(004)|(주)국민은행|0041234"),
        ("011", "농협|NH농협은행|지역농축협|012|11|가상농협"),
        ("090", "카카오뱅크|카뱅|KakaoBank|90"),
        ("089", "케이뱅크|K뱅크|K-Bank"),
        ("050", "신한저축은행|신한 저축은행"),
        ("999", "999"),
        (None, "가상은행|신한카드|카카오 페이|국민 신한|0|"),
    ],
)
def test_banks(code, spellings):
    assert {bank_code(spelling) for spelling in spellings.split("|")} == {code}


def test_a_banks_name():
    assert [bank_name("088"), bank_name("999")] == ["신한은행", "999"]


@pytest.mark.parametrize(
    ("written", "bank"),
    [
        ("004:012345678901", None),
        ("4:012-345-678901", "국민"),
        ("국민은행 012-345-678901 (김모의)", None),
        ("012 345 678901 국민", None),
        ('="012345678901"', "004"),
        ("'０12–345–678901", "KB"),
    ],
)
def test_one_account_however_written(written, bank):
    assert parse_account(written, bank) == "004:012345678901"


@pytest.mark.parametrize(
    ("written", "bank", "cause"),
    [
        ("3.33E+12", None, "rounded"),
        ("국민 3,33301e12", None, "rounded"),
        ("ACC7", None, "not an account"),
        ("1234.5", None, "not an account"),
        ("123456789012 / 123456789013", None, "not an account"),
        ("", None, "not an account"),
        ("국민 123-456", "신한", "another bank"),
        ("123-456", "가상", "not known"),
    ],
)
def test_what_is_no_account(written, bank, cause):
    with pytest.raises(ValueError, match=cause):
        parse_account(written, bank)


@given(st.integers(10**11, 10**14 - 1), st.integers(0, 5))
def test_no_rounded_number_becomes_an_account(number, decimals):
    shown = f"{number:.{decimals}E}"
    found = parse_accounts(pl.Series([shown, str(float(shown)), str(int(float(shown)))]))
    assert found["account"].null_count() == found["fault"].str.contains("rounded").sum() == 3


def test_a_round_number_that_no_spreadsheet_made():
    written = ["110000000000", "110000000001", "3333-00-0000000", None]
    assert parse_accounts(pl.Series(written))["account"].to_list() == [*written[:2], "3333000000000", None]


@given(st.lists(st.text("0019-", min_size=1, max_size=20), min_size=1, max_size=20))
def test_the_short_way_agrees_with_the_full_one(numbers):
    plain = [number for number in ["110-123-456789", *numbers] if plain_digits(number)]
    assert parse_accounts(pl.Series(plain)).rows() == [(plain_digits(number), None) for number in plain]
    assert plain[0] == "110-123-456789" and plain_digits("3333010000000") is None
