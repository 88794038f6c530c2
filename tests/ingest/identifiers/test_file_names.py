import unicodedata
from datetime import datetime
from pathlib import Path

import pytest

from ingest.identifiers import numbers_in_name
from ingest.readers.segments import one_call

PHONE, AT = "01048261937", datetime(2026, 3, 14, 10, 15, 2)  # invented
OTHER = "07055550142"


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
        ("통화 녹음 01048261937_260231_101502", PHONE, None),
        ("a01048261937f", None, None),
        ("20260314", None, None),
        ("call_0042", None, None),
    ],
)
def test_reads_the_number_and_the_time(stem, phone, at):
    assert numbers_in_name(stem) == (phone, None, at)


@pytest.mark.parametrize(
    ("stem", "caller", "callee"),
    [
        (f"피해자_김가을_{PHONE}_1", None, PHONE),
        (f"신고인 {PHONE}", None, PHONE),
        (f"발신_{PHONE}_20260314_101502", PHONE, None),
        (f"20260314101502_{OTHER}_{PHONE}", OTHER, PHONE),
        (f"착신{PHONE}_발신{OTHER}", OTHER, PHONE),
        (f"수신 {PHONE}_{OTHER}", OTHER, PHONE),
        (f"{PHONE}_피해자진술", PHONE, None),
        (f"{OTHER}_{PHONE}", None, None),
        (f"20260314101502_{OTHER}_{PHONE}_0255550142", None, None),
    ],
)
def test_tells_the_caller_from_the_callee(stem, caller, callee):
    assert numbers_in_name(stem)[:2] == (caller, callee)


def test_a_transcript_gets_both_from_its_name():
    source = one_call(Path(f"20260314101502_{OTHER}_{PHONE}.txt"), b"", "여보세요", "text")
    assert source.calls.select("caller", "callee", "at").rows() == [(OTHER, PHONE, AT)]
