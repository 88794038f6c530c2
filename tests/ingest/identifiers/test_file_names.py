import unicodedata
from datetime import datetime

import pytest

from ingest.identifiers import numbers_in_name

PHONE, AT = "01048261937", datetime(2026, 3, 14, 10, 15, 2)  # invented


@pytest.mark.parametrize(
    ("stem", "phone", "at"),
    [
        ("통화 녹음 01048261937_260314_101502", PHONE, AT),
        (unicodedata.normalize("NFD", "통화 녹음 010-4826-1937_260314_101502 (1)"), PHONE, AT),
        ("Call recording +821048261937_260314_101502", PHONE, AT),
        ("통화 녹음 엄마_260314_101502", None, AT),
        ("통화 녹음 1301_260314_101502", "1301", AT),
        ("통화 녹음 15881234_260314_101502", "15881234", AT),
        ("0d20260314101502p+821048261937", PHONE, AT),
        ("1d20260314101502p01048261937", PHONE, AT),
        ("홍길동_01048261937_20260314101502", PHONE, AT),
        ("20260314_101502_01048261937", PHONE, AT),
        ("01048261937(01048261937)_20260314101502", PHONE, AT),
        ("+82 10-4826-1937와의 통화", PHONE, None),
        ("010-4826-1937 통화 2026. 3. 14. 오후 3.15", PHONE, datetime(2026, 3, 14, 15, 15)),
        ("Call with 010 4826 1937 2026-03-14 at 10.15.02 AM", PHONE, AT),
        ("01048261937_01055550142_260314_101502", None, AT),
        ("통화 녹음 01048261937_260231_101502", PHONE, None),
        ("a01048261937f", None, None),
        ("20260314", None, None),
        ("call_0042", None, None),
    ],
)
def test_reads_the_number_and_the_time(stem, phone, at):
    assert numbers_in_name(stem) == (phone, at)
