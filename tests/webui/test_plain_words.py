"""What someone who has never seen a terminal types, reads and opens in Excel."""

import io
import re
from datetime import datetime

import polars as pl
import pytest

import ringtrace
from casefile.ledger_views import current
from webui import ring_picture
from webui.language import speaking
from webui.routers.rings import _things
from webui.workbooks import worded

UNNUMBERED = ("가나리", 500_000), ("나다래", 700_000)
KOREAN = {"accept-language": "ko"}


@pytest.fixture
def site(demo):
    return demo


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


def test_a_report_with_no_case_number_is_named_in_korean_and_found_by_that_name(tmp_path, open_site):
    rows = [f"{name},2026-03-02 10:00,계좌이체,{won},국민,999000111000" for name, won in UNNUMBERED]
    (tmp_path / "a.csv").write_text(
        "\n".join(["피해자,일시,교부방법,금액,입금은행,입금계좌", *rows]), "utf-8"
    )
    with ringtrace.Workspace(tmp_path / "workspace") as workspace:
        workspace.ingest(tmp_path / "a.csv")
    client = open_site(workspace.path).client(headers=KOREAN)
    client.post("/api/cases", json={"ring": "R1"}).raise_for_status()
    pages = ["/rings/R1", "/links?standing=strong", "/accounts/004:999000111000", "/cases/1?tab=history"]
    for path in (*pages, "/cases/1/report?reason=송치", "/api/rings/R1/picture"):
        shown = re.sub(r"<[^>]*>", "", client.get(path).text)
        assert "번호 없는 신고 " in shown and not re.search(r"report \d", shown), path
    case = client.get("/api/cases/1").json()
    assert case["schedule"]["total"] == sum(won for _, won in UNNUMBERED)
    (node,) = client.post(
        "/api/graph/view", json={"nodes": [f"Report:{case['timeline'][0]['item']}"]}
    ).json()["nodes"]
    assert node["href"] == case["timeline"][0]["href"]
    assert f'value="{node["title"]}"' in client.get(node["href"]).text and not node["title"].isascii()
    for address in (node["href"], f"/reports?q={node['title']}"):
        assert client.get(f"/api{address}").json()["total"] == 1


@pytest.mark.parametrize(
    "address",
    ["/rings?", "/rings/R1?members=99&things=99&", "/links?standing=strong&", "/import?", "/imports/1?"],
)
def test_a_page_past_the_end_is_the_last_one(investigator, address):
    """As after deciding the only link on the last page."""
    page = investigator.get(f"{address}page=9999").raise_for_status().text
    spans = [map(int, found) for found in re.findall(r"(\d+)–(\d+) of (\d+)", page.replace(",", ""))]
    assert all(first <= last == total for first, last, total in spans)
    found = investigator.get(f"/api{address.replace('import?', 'imports?')}page={10**30}").json()
    assert next(found[key] for key in ("links", "rings", "deliveries", "files") if key in found)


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
