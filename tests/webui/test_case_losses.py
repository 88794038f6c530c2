"""The schedule of offences, on invented money that holds every trap."""

import io

import polars as pl
import pytest

import ringtrace
from casefile import case_evidence, ledger_views, members
from tests.webui.fixtures import copy_of

MULE, NEXT, RELAY, PART, CASHER, STRANGER, REFUNDED = (f"99900011{number}" for number in range(10, 17))
REPORTS = f"""사건번호,피해자,일시,수법,사칭기관,교부방법,금액,출금계좌,입금계좌,예금주
A,가나리,2026-03-02 10:00,기관사칭,가상지검,계좌이체,5000000,,{MULE},대포일
B,나다래,2026-03-03 10:00,대출사기,,계좌이체,7000000,,{RELAY},다라온
C,다라온,2026-03-03 11:00,대출사기,,계좌이체,7000000,{RELAY},{MULE},대포일
D,라마루,2026-03-04 10:00,대출사기,,계좌이체,2000000,,{PART},마바다
E,마바다,2026-03-04 11:00,대출사기,,계좌이체,3000000,{PART},{MULE},대포일
F,바사랑,2026-03-05 10:00,기관사칭,,계좌이체,4000000,,{CASHER},사아름
G,사아름,2026-03-05 15:00,기관사칭,,현금,4000000,,,
H,아자람,2026-03-06 10:00,대출사기,,계좌이체,600000,{REFUNDED},{MULE},대포일
H,아자람,2026-03-06 15:00,대출사기,,계좌이체,800000,{REFUNDED},{MULE},대포일
H,=자차미,2026-03-06 16:00,<b>x</b>,,상품권,100000,,,
,차카람,2026-03-07 10:00,,,현금,30000,,,
"""
TRANSFERS = f"""time,from_account,to_account,amount
2026-03-02 10:20:00,{MULE},{NEXT},4900000
2026-03-03 11:00:10,{RELAY},{MULE},7000000
2026-03-04 11:00:10,{PART},{MULE},3000000
2026-03-04 12:00:00,{STRANGER},{MULE},2500000
2026-03-04 12:30:00,{STRANGER},{MULE},1000
2026-03-05 09:00:00,{NEXT},{MULE},900000
2026-03-06 12:00:00,{MULE},{REFUNDED},200000
"""
LOSSES = {"가나리": 5_000_000, "나다래": 7_000_000, "라마루": 2_000_000, "마바다": 1_000_000}
LOSSES |= {"바사랑": 4_000_000, "아자람": 1_400_000, "=자차미": 100_000, "차카람": 30_000}


@pytest.fixture(scope="module")
def money(tmp_path_factory):
    folder = tmp_path_factory.mktemp("money")
    files = {"reports.csv": REPORTS, "reports again.csv": REPORTS + "\n", "transfers.csv": TRANSFERS}
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    with ringtrace.Workspace(folder / "workspace") as workspace:
        workspace.ingest([folder / name for name in files])
    return folder / "workspace"


@pytest.fixture
def site(open_site, money, tmp_path):
    return open_site(copy_of(money, tmp_path / "money"))


@pytest.fixture
def reports(site):
    found = case_evidence.with_members(ledger_views.current(site.casefile).reports)
    return dict(found["victim", "member"].rows())


def schedule_of(client, **items):
    case = client.post("/api/cases", json={"title": "시험"}).json()["id"]
    for kind, some in items.items():
        assert client.post(f"/api/cases/{case}/items", json={"kind": kind, "items": list(some)}).is_success
    return client.get(f"/api/cases/{case}").json()["schedule"]


def amounts(payments):
    return [(one["payer"] or one["from_account"], one["amount"]) for one in payments]


def test_a_report_is_known_by_the_id_that_linking_gave_it(site, reports):
    with site.casefile.read() as db:
        assert set(members.reports(db)["member"]) == set(reports.values())


def test_each_won_counts_once_where_it_left_a_victim(site, investigator, reports):
    every_transfer = ledger_views.current(site.casefile).transfers["transfer"].cast(pl.String)
    for more in ({}, {"account": [MULE, NEXT, RELAY], "transfer": every_transfer}):
        schedule = schedule_of(investigator, report=reports.values(), **more)
        lost = pl.DataFrame(schedule["offences"]).group_by("payer").agg(pl.sum("loss"))
        assert dict(lost.rows()) == LOSSES
        assert (schedule["total"], schedule["victims"]) == (20_530_000, 8)
        assert amounts(schedule["passed_on"]) == [("다라온", 7_000_000), ("사아름", 4_000_000)]
        assert ["Inferred" in str(one["remarks"]) for one in schedule["passed_on"]] == [False, True]


def test_a_deposit_that_nobody_reported_is_listed_apart(investigator, reports):
    schedule = schedule_of(investigator, report=reports.values())
    assert amounts(schedule["unconfirmed"]) == [(STRANGER, 2_500_000), (NEXT, 900_000)]
    assert [len(one["remarks"]) for one in schedule["unconfirmed"]] == [0, 1]
    assert (schedule["unlisted"], schedule["unlisted_amount"]) == (1, 1_000)
    with_next = schedule_of(investigator, report=reports.values(), account=[NEXT])
    assert amounts(with_next["unconfirmed"]) == [(STRANGER, 2_500_000)]


def test_a_report_counts_only_once_the_case_holds_it(investigator, reports):
    schedule = schedule_of(investigator, report=[reports["다라온"], reports["=자차미"]])
    assert amounts(schedule["offences"]) == [("=자차미", 100_000)]
    assert amounts(schedule["passed_on"]) == [("다라온", 7_000_000)]
    assert {one["payer"] for one in schedule["elsewhere"]} == {"가나리", "마바다", "아자람"}


def test_the_workbook_and_the_report_agree_and_keep_the_officers_words(investigator, reports):
    first = schedule_of(investigator, report=reports.values())["offences"][0]
    assert (first["place"], first["deceit"]) == ("", "가상지검 사칭 (기관사칭)")
    edit = {"revision": investigator.get("/api/cases/1").json()["case"]["revision"], "place": "=가상역"}
    assert investigator.patch(f"/api/cases/1/offences/{first['subject']}", json=edit).status_code == 200

    book = io.BytesIO(investigator.get("/api/exports/cases/1/offences?reason=송치").content)
    sheets = pl.read_excel(book, sheet_id=0, read_options={"header_row": 2, "dtypes": "string"})
    assert list(sheets) == ["범죄일람표", "미확인 입금", "경유 송금"]
    rows = sheets["범죄일람표"].drop_nulls("피해금액")
    assert " ".join(rows.columns) == "연번 일시 장소 피해자 기망방법 교부방법 피해금액 계좌 증거"
    *losses, total = rows["피해금액"].cast(pl.Int64)
    assert sum(losses) == total == 20_530_000
    assert rows["장소"].drop_nulls().replace("", None).drop_nulls().to_list() == ["=가상역"]
    assert "=자차미" in rows["피해자"]

    report = investigator.get("/cases/1/report?reason=송치").text
    assert report.count("20,530,000") == 3 and "=가상역" in report and "<b>x" not in report
    assert "지어낸" not in report
