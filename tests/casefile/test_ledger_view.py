"""The ledger in memory, and people's work on it, against the plain tables."""

import threading
from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import money as invented
from casefile import assignments, freezes, imports, ledger_views, readings, transfer_tables, transfer_verdicts
from casefile.folder import Casefile
from casefile.transfer_queue import NONE, STATUSES, Wanted, select
from ingest.readers import read
from records.errors import RingtraceError
from ringtrace import money
from ringtrace.progress import silent
from tests.ringtrace.test_money import MULE, VICTIM, case, statement  # noqa: F401

# ruff: noqa: F811


def book(casefile, *paths, progress=silent):
    found = []
    for file in read(paths, casefile.layouts):
        original = imports.keep(casefile.evidence, file.path, file.content)
        found.append((original, readings.Reading(original.sha256, file.ledger_rows, file.reports, [])))
    money.book(casefile, found, None, progress)


@pytest.fixture
def casefile(tmp_path):
    return Casefile.create(tmp_path / "workspace")


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("busy"), np.random.default_rng(0)
    town = invented.people(100, random)
    invented.write_table(invented.traffic(1_200, town.height, random), town, folder / "table.csv")
    book(casefile := Casefile.create(folder / "workspace"), folder / "table.csv")
    with casefile.write() as db:
        for transfer in random.integers(0, 1_200, 300).tolist():
            transfer_verdicts.record(db, transfer, random.choice(["confirmed", "refuted"]))
            assignments.assign(db, "transfer", str(transfer // 2), random.choice(["갑", "을", ""]))
        return casefile, transfer_tables.transfers(db)


wishes = st.builds(
    Wanted,
    status=st.sampled_from([None, *STATUSES]),
    verdict=st.sampled_from([None, NONE, "refuted"]),
    assignee=st.sampled_from([None, NONE, "갑"]),
    since=st.none() | st.dates(date(2026, 1, 1), date(2026, 2, 1)),
    until=st.none() | st.dates(date(2026, 2, 1), date(2026, 4, 1)),
    least=st.sampled_from([None, 50_000]),
    most=st.sampled_from([None, 1_000_000]),
    account=st.sampled_from([None, "1-13"]),
    bank=st.sampled_from([None, "004"]),
    sort=st.sampled_from(["score", "at", "amount"]),
    descending=st.booleans(),
)


@settings(max_examples=40)
@given(wishes)
def test_the_queue_is_the_export_filtered_and_sorted(busy, wanted):
    casefile, table = busy

    def passes(row):
        ends = row["from_account"], row["to_account"]
        return (
            wanted.status in (None, row["status"])
            and wanted.verdict in (None, row["verdict"] or NONE)
            and wanted.assignee in (None, row["assignee"] or NONE)
            and (wanted.since or date.min) <= row["at"].date() <= (wanted.until or date.max)
            and (wanted.least or 0) <= row["amount"] <= (wanted.most or 10**12)
            and (not wanted.account or any("113" in end[4:] for end in ends))
            and (not wanted.bank or any(end.startswith("004:") for end in ends))
        )

    expected = table.filter(pl.Series(map(passes, table.to_dicts()))).sort(wanted.sort, maintain_order=True)
    view = ledger_views.current(casefile)
    with casefile.read() as db:
        places, counts = select(db, view, wanted)
        found = view.described(db, view.transfers[places]).select(table.columns)
    assert found.equals(expected.reverse() if wanted.descending else expected)
    assert found.height == (counts[wanted.status] if wanted.status else sum(counts.values()))


def test_the_view_follows_imports_and_finds_accounts_and_names(casefile, case):
    assert ledger_views.current(casefile).find_accounts("2222").is_empty()
    book(casefile, case)
    view = ledger_views.current(casefile)
    assert ledger_views.current(casefile) is view
    for typed in ("2222-0000 0002", "００４:2222", "이 서", MULE):
        assert view.find_accounts(typed)["account", "transfers"].rows() == [(MULE, 2)]
    assert view.find_accounts("088:2222").is_empty() and view.find_accounts(" ").is_empty()
    assert view.find_parties("도윤")["name", "account", "amount"].rows() == [("강도윤", MULE, 690_000)]
    assert view.of_accounts([VICTIM, "unknown"])["amount"].to_list() == [700_000]
    assert view.by_id([-1, 99, 2**70]).is_empty()


def test_a_large_ledger_is_served_as_it_was_while_it_is_read_again(casefile, case, monkeypatch):
    monkeypatch.setattr(ledger_views, "WORTH_WAITING", 0)
    book(casefile, case / "victim.csv")
    before = ledger_views.current(casefile)
    book(casefile, case)
    assert ledger_views.current(casefile) is before
    assert ledger_views.current(casefile, exact=True).transfers.height == 3


def test_a_verdict_does_not_wait_for_an_import(casefile, case):
    book(casefile, case / "victim.csv")
    stages = []

    def judge(stage, *_):
        def record():
            with casefile.write() as db:
                transfer_verdicts.record(db, 0, "confirmed", stage)
            stages.append(stage)

        (thread := threading.Thread(target=record)).start()
        thread.join(30)
        assert stage in stages

    book(casefile, case, progress=judge)
    assert stages == ["Matching transfers", "Scoring transfers"]


def test_verdicts_and_freezes_follow_what_a_later_file_reveals(casefile, case, tmp_path):
    header = "time,from_account,to_account,amount\n"
    (one := tmp_path / "one.csv").write_text(f"{header}2026-03-02 10:01,{VICTIM[4:]},{MULE[4:]},700000\n")
    book(casefile, case / "victim.csv")
    book(
        casefile, statement(tmp_path / "mule.csv", MULE, "이서연", ("02 10:02:30", "회비", 700_000, 700_000))
    )
    assert ledger_views.current(casefile).transfers.height == 2
    with casefile.write() as db:
        transfer_verdicts.record(db, 0, "inconclusive", author="갑")
        transfer_verdicts.record(db, 1, "confirmed", "맞음", author="을")
        freezes.record(db, MULE[4:], "requested", date(2026, 3, 2))
        with pytest.raises(RingtraceError, match="future"):
            freezes.record(db, MULE, "frozen", date.max)
    book(casefile, one)
    view = ledger_views.current(casefile)
    with casefile.read() as db:
        table = transfer_tables.transfers(db)
        assert table["transfer", "verdict", "note", "verdict_by"].rows() == [(0, "confirmed", "맞음", "을")]
        assert transfer_verdicts.history(db, view.entries_of(table["transfer"]))["author"].to_list() == [
            "을",
            "갑",
        ]
        assert freezes.history(db, view.fullest)["account"].to_list() == [MULE]
    assert view.by_id([1])["transfer"].to_list() == [0]
    assert view.fullest(["088:" + MULE[4:], "004:2222****0002"]) == {"004:2222****0002": MULE}
