"""The guide's six steps in Korean, from files to the printed report, through the real worker.

The files are cut from the demo's invented case: three victims, and the account that they paid.
"""

import re
from hashlib import sha256

import polars as pl
from playwright.sync_api import expect

from tests.ingest.saving import as_zip

ACCOUNT = "000-000-592637"
CALL = "=1+1 <img src=x onerror=alert(1)>"
PAID = {"가윤호": "4,200,000원", "목영희": "7,500,000원", "견수아": "18,000,000원"}
LOSS = "29,700,000원"


def delivery(demo):
    said = dict(pl.read_csv(demo / "calls.csv")["id", "text"].rows())
    _title, header, *reports = (demo / "reports.csv").read_text(encoding="utf-8-sig").splitlines()
    return {
        f"녹취록/{CALL}.txt": said["demo-28"].encode(),
        "녹취록/은행 안내.txt": said["demo-30"].encode("cp949"),
        "거래내역/국민.csv": (demo / "statements" / "004-592637.csv").read_bytes(),
        "피해 신고.csv": "\n".join([header, *(row for row in reports if ACCOUNT in row)]).encode("cp949"),
        "현장 사진.png": b"x",
    }


def stats(page):
    """Each figure at the top of the page, by its label."""
    page.locator(".stat").first.wait_for()
    return dict(text.split("\n")[:2] for text in page.locator(".stat").all_inner_texts())


def test_a_detective_gets_from_files_to_a_printed_report(empty_site, open_page, demo_calls):
    page = open_page(empty_site, language="ko")
    page.add_init_script("window.print = () => { document.documentElement.dataset.printed = 'yes' }")
    menu = page.locator(".shell-side")

    page.goto("/")
    menu.get_by_role("link", name="가져오기").click()
    page.wait_for_load_state()
    files = {
        "name": "수사 자료.zip",
        "mimeType": "application/zip",
        "buffer": as_zip(delivery(demo_calls.parent)),
    }
    page.locator("input[type=file]").first.set_input_files(files)
    page.wait_for_url("**/imports/1", timeout=240_000)
    # 2 calls, 11 rows of the statement, and 3 reports that each tell of one of those rows.
    assert stats(page) == {"읽은 행": "16", "새로 저장": "13", "기존과 일치": "3", "거부된 행": "0"}
    expect(page.get_by_text("읽을 수 없는 파일이 1개")).to_be_visible()

    menu.get_by_role("link", name="통화").click()
    page.wait_for_url(f"{empty_site.url}/")
    assert stats(page).items() >= {"피싱 의심": "1", "전체": "2"}.items()
    page.get_by_role("link", name=CALL).click()
    expect(page.locator("mark", has_text=ACCOUNT).first).to_be_visible()
    page.get_by_text("보이스피싱임").click()
    with page.expect_response(lambda response: response.request.method == "POST", timeout=240_000):
        page.get_by_role("button", name="판정 기록").click()
    page.wait_for_load_state("networkidle")

    menu.get_by_role("link", name="조직").click()
    page.get_by_role("link", name="조직 R1").click()
    page.wait_for_url("**/rings/R1")
    ring = {"통화": "1", "신고": "3", "계좌": "1", "신고 피해액": "2,970만 원"}
    assert stats(page).items() >= ring.items()

    page.get_by_role("button", name="사건 만들기").click()
    page.wait_for_url("**/cases/1")
    assert stats(page).items() >= {"신고한 피해자": "3", "미확인 입금": "2"}.items()
    page.get_by_role("button", name="수정").click()
    page.get_by_label("사건번호", exact=True).fill("2026-가상-100")
    page.get_by_role("dialog").get_by_role("button", name="저장").click()
    page.get_by_text("2026-가상-100").first.wait_for()

    page.get_by_role("button", name="보고서 인쇄").click()
    page.get_by_role("dialog").get_by_role("textbox").fill("검찰 송치")
    page.get_by_role("button", name="계속").click()
    page.locator("html[data-printed]").wait_for()
    report = " ".join(page.inner_text("body").split())
    summary, evidence, inference, schedule = re.split(r"5\. 증거 원자료|6\. 추론 프로그램|\[별지\]", report)
    assert "2026-가상-100" in summary and f"3회에 걸쳐 합계 {LOSS}" in summary
    assert "신고되지 않은 입금 2건(6,400,000원)" in summary
    assert CALL in evidence and ACCOUNT in evidence and "은행 안내" not in report
    assert sha256(delivery(demo_calls.parent)["거래내역/국민.csv"]).hexdigest() in evidence
    assert "모델 버전" in inference and "피싱 확정" in inference and "모델 버전" not in evidence
    counted = schedule.partition("※")[0]
    assert re.findall(r"[\d,]+원", counted) == [*PAID.values(), LOSS]
    assert re.findall("|".join(PAID), counted) == list(PAID)
    assert [entry["reason"] for entry in empty_site.log("export")] == ["검찰 송치"]
