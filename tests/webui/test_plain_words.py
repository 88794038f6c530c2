"""What someone who has never seen a terminal types, reads and opens in Excel."""

import io
import re
from datetime import datetime

import polars as pl
import pytest

from casefile.ledger_views import current
from tests.webui.fixtures import copy_of
from tests.webui.site import Site
from webui import ring_picture
from webui.language import speaking
from webui.routers.reports import _matching
from webui.routers.rings import _things
from webui.workbooks import worded

KOREAN = {"accept-language": "ko"}


@pytest.fixture(scope="module")
def site(demo_to_copy, tmp_path_factory):
    with Site(copy_of(demo_to_copy, tmp_path_factory.mktemp("words") / "demo")) as opened:
        yield opened


@pytest.mark.parametrize(
    "address",
    [
        "/api/calls?since=&until=&verdict=&scam_type=&status=&page=",
        "/api/transfers?since=&least=&most&verdict=&sort=",
        "/api/links?kind=&standing=",
        "/api/cases?status=",
    ],
)
def test_a_blank_filter_is_no_filter(viewer, address):
    blank = viewer.get(address)
    assert (blank.status_code, blank.json()) == (200, viewer.get(address.partition("?")[0]).json())


def test_a_blank_choice_of_accounts_is_not_all_of_them(investigator):
    address = "/api/freeze-requests?report=2026-가상-008&reason=긴급"
    assert "000000640271" in investigator.get(address).text
    assert "000000640271" not in investigator.get(f"{address}&freeze=").text


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/?since=20260-03-01", "since: 날짜는 2026-03-14처럼 적으세요."),
        ("/transfers?least=1만", "least: 숫자만 적으세요."),
        ("/reports?q=" + "가" * 201, "q: 200자까지 입력할 수 있습니다."),
    ],
    ids=["date", "number", "length"],
)
def test_a_bad_value_is_explained_in_korean(viewer, address, said):
    answer = viewer.get(address, headers=KOREAN)
    assert answer.status_code == 422 and said in answer.text


def test_the_menu_marks_where_reports_belong(viewer):
    assert re.findall(r'shell-link" href="(\S+)"[^>]*aria-current', viewer.get("/reports").text) == [
        "/transfers"
    ]


def test_a_link_says_that_a_number_was_only_displayed(viewer):
    assert ">the displayed caller number<" in viewer.get("/links?kind=phone&standing=strong").text


def test_a_ring_names_the_holder_on_record_before_one_heard_in_a_call(site):
    heard = pl.DataFrame({"thing": ["004:000000592637", "004:000000000001"], "holder": "가상인"})
    heard = heard.with_columns(kind=pl.lit("account"), value="thing", member="thing", role=pl.lit("pay to"))
    assert _things(heard, current(site.casefile))["holder"].to_list() == ["마동필", "가상인"]


def test_a_long_name_is_drawn_as_its_time():
    at, long = datetime(2026, 3, 5, 9, 55), "통화 녹음 01000001111_260305_095500"
    drawn = [ring_picture._member("1", *call)["label"] for call in [(long, at), (long, None), ("통화", at)]]
    assert drawn == ["2026-03-05 09:55", long, "통화"]


def test_a_report_with_no_case_number_is_found_by_the_name_that_links_to_it(site):
    reports = current(site.casefile).reports.with_columns(case_number=pl.lit(None, pl.String))
    transfer = reports["transfer"][0]
    assert _matching(reports, f"report {transfer}", "at")["transfer"].to_list() == [transfer]


def test_an_undo_counts_the_reports_that_it_would_remove(site, investigator):
    with site.casefile.read() as db:
        (number,) = db.execute("SELECT id FROM imports WHERE path LIKE '%reports.csv'").fetchone()
    page = investigator.get(f"/import/undo?imports={number}").text
    assert re.search(r"Rows of statements and victims.{1,5} reports</th>\s*<td[^>]*>\s*12\b", page)


def test_workbooks_are_headed_in_korean_and_csv_is_not(admin):
    case = admin.post("/api/cases", json={"title": "지어낸 사건", "ring": "R1"}).json()["id"]
    for export in f"calls transfers reports rings rings/R1 links trace imports audit cases/{case}".split():
        content = admin.get(f"/api/exports/{export}?reason=송치", headers=KOREAN).content
        for title, sheet in pl.read_excel(io.BytesIO(content), sheet_id=0, infer_schema_length=0).items():
            assert not [name for name in (title, *sheet.columns) if re.fullmatch("[a-z_]+", name)], export
    assert admin.get("/api/exports/calls?reason=송치&format=csv", headers=KOREAN).text[1:8] == "id,name"


def test_a_workbook_translates_our_terms_and_nobody_elses_words():
    frame = pl.DataFrame({"status": ["flagged", None], "note": "flagged", "phone": "1", "phones": "2"})
    with speaking("ko"):
        assert worded(frame).row(0, named=True) == {
            "상태": "피싱 의심",
            "메모": "flagged",
            "전화번호 (phone)": "1",
            "전화번호 (phones)": "2",
        }
    assert worded(frame).equals(frame)
