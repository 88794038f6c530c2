import pytest

from records.phone import normalise_phone


@pytest.mark.parametrize(
    "written",
    ["010-1234-5678", "010 1234.5678", "+82 10-1234-5678", "+82 (0)10 1234 5678", "821012345678",
     "1012345678", "1012345678.0", '="01012345678"', "０１０－１２３４－５６７８"],
)  # fmt: skip
def test_one_mobile_however_written(written):
    assert normalise_phone(written) == "01012345678"


@pytest.mark.parametrize(
    ("written", "digits"),
    [
        ("21234567", "021234567"),
        ("1588-1234", "15881234"),
        ("+82-1588-1234", "15881234"),
        ("112", "112"),
        ("+65 3123 4567", "6531234567"),
        ("1.01E+09", None),
        ("010-****-5678", None),
        ("표시제한", None),
        ("-", None),
    ],
)
def test_other_numbers(written, digits):
    assert normalise_phone(written) == digits
