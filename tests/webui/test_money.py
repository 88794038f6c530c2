"""Transfers, accounts, traces and freeze requests, on the demo and on an invented case full of markup."""

import io
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect

import ringtrace
from benchmarks import money as invented
from casefile import ledger_views
from graph.tracing.following import TOO_LONG
from records.tracing import Rule
from tests.ringtrace.test_money import statement
from tests.webui.site import Site
from webui.money import folding
from webui.money.diagram import HEIGHT, WIDTH, draw
from webui.needs.tracing import CATCHING_UP, Start, Tracing

SAFE, COLLECTOR, SHOPKEEPER = "004:000000592637", "092:000000640271", "088:000000220105"
MULE, MASKED = "004:222200000002", "004:3333****0003"
MARKUP, FORMULA = "<b id=x>굵게", "=SUM(A1:A9)"
WHY = {"reason": "2026-가상-008"}


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """A mule pays a masked account, and a report names another with no bank."""
    (case := tmp_path_factory.mktemp("odd") / "case").mkdir()
    rows = ("02 10:00:04", FORMULA, 900_000, 900_000), ("02 10:09:07", FORMULA, -600_000, 300_000)
    statement(case / "=1+1 <b id=x>.csv", MULE, "이서연", *rows)
    statement(case / "masked.csv", MASKED, "강도윤", ("02 10:09:09", "회비", 600_000, 600_000))
    (case / "reports.csv").write_text(
        "사건번호,피해자,일시,수법,사칭기관,발신번호,교부방법,금액,입금은행,입금계좌,예금주\n"
        f"{MARKUP},{FORMULA}씨,2026-03-02 10:00,{MARKUP},,,계좌이체,900000,국민,{MULE[4:]},\n"
        f"2,최수빈,2026-03-03,,,,계좌이체,70000,,555500000005,{MARKUP}\n"
        f"4,정하은,2026-03-03,,,,계좌이체,50000,우리,777700000007,{FORMULA}\n"
        "3,박지훈,2026-03-03,,,,계좌이체,80000,신한,666600000006,최수빈\n",
        encoding="utf-8",
    )
    with ringtrace.Workspace(case.with_name("workspace")) as workspace:
        assert not workspace.ingest(case).refusals
    with Site(workspace.path) as site:
        yield site


def cells(workbook):
    with zipfile.ZipFile(io.BytesIO(workbook)) as parts:
        assert b"<f>" not in parts.read("xl/worksheets/sheet1.xml")
        return set(ElementTree.fromstring(parts.read("xl/sharedStrings.xml")).itertext())


def listed(client, **asked):
    letters = client.get("/api/freeze-requests", params=WHY | asked).json()
    return {account["number"]: account for letter in letters for account in letter["accounts"]}


def test_verdicts_supersede_and_reach_filters_and_exports(demo):
    client = demo.client()
    first = client.get("/api/transfers").json()["transfers"][0]
    address = f"/api/transfers/{first['transfer']}"
    assert demo.client("viewer").post(f"{address}/verdict", json={"verdict": "refuted"}).status_code == 403
    assert client.post("/api/transfers/99999/verdict", json={"verdict": "refuted"}).status_code == 404
    client.post(f"{address}/verdict", json={"verdict": "refuted"})
    demo.client("admin").post(address[4:] + "/verdict", data={"verdict": "confirmed", "note": FORMULA})
    client.post(f"{address}/assignee", json={"assignee": " 박관리 "})
    history = client.get(address).json()["verdicts"]
    assert [(step["verdict"], step["author"]) for step in history] == [
        ("confirmed", "박관리"),
        ("refuted", "김수사"),
    ]
    asked = {"verdict": "confirmed", "assignee": "박관리"}
    assert client.get("/api/transfers", params=asked).json()["counts"]["all"] == 1
    saved = client.get("/api/exports/transfers", params=asked | WHY | {"format": "csv", "lang": "ko"})
    (row,) = pl.read_csv(saved.content).to_dicts()
    assert (row["note"], row["verdict_by"]) == (f"'{FORMULA}", "박관리") and "빠져나감" in row["reason"]
    assert demo.desk.workspace.transfers().drop_nulls("verdict")["transfer"].to_list() == [first["transfer"]]


def test_every_reason_reads_in_both_languages_with_the_same_figures(demo):
    english, korean = (
        demo.client().get("/api/transfers", params={"lang": language}).json()["transfers"]
        for language in ("en", "ko")
    )
    stored = dict(demo.desk.workspace.transfers()["transfer", "reason"].rows())
    assert english
    for one, other in zip(english, korean, strict=True):
        assert one["reason"] == stored[one["transfer"]] and not re.search("[a-z]", other["reason"])
        assert set(re.findall(r"\d+", one["reason"])) <= set(re.findall(r"\d+", other["reason"]))


def test_an_account_has_its_sums_its_calls_and_the_history_of_its_freeze(demo):
    client = demo.client()
    for status, day in (("requested", "2026-03-14"), ("frozen", "2026-03-15")):
        client.post("/freezes", data={"accounts": SAFE, "status": status, "day": day, "note": MARKUP})
    refused = client.post("/api/freezes", json={"accounts": [SAFE, "1"], "status": "released"})
    assert refused.status_code == client.get("/accounts/1").status_code == 404
    account = client.get(f"/api/accounts/{SAFE}").json()
    assert (account["received"], account["balance"]) == (36_101_000, 563_340)
    assert [(step["status"], step["author"]) for step in account["freezes"]] == [
        ("frozen", "김수사"),
        ("requested", "김수사"),
    ]
    assert {one["file"][-14:] for one in account["transfers"]} == {"004-592637.csv"}
    victim = client.get(f"/api/accounts/{SHOPKEEPER}").json()
    assert victim["flagged"] > victim["stood_out"] == 0 < account["stood_out"]
    calls = [naming for naming in account["namings"] if naming["status"]]
    assert calls[0]["role"] == "pay to" and "592637" in calls[0]["quote"] and account["rings"]
    assert [one["account"] for one in client.get("/api/accounts?freeze=frozen").json()["accounts"]] == [SAFE]
    assert MARKUP not in client.get(f"/accounts/{SAFE}").text


def test_an_account_that_only_a_call_names_has_a_page(demo):
    account = "088:999900000009"
    with demo.casefile.write() as db:
        sql = "UPDATE mentions SET thing = ? WHERE kind = 'account' AND thing <> ? AND start IS NOT NULL"
        db.execute(sql, (account, SAFE))
    page = demo.client().get(f"/accounts/{account}").text
    assert "No transfer of this account is known" in page and 'href="/calls/' in page


def test_requests_follow_the_trace_and_never_name_a_victim(demo):
    client = demo.client()
    assert client.get("/freeze-requests").status_code == 422
    assert demo.client("viewer").get("/freeze-requests", params=WHY).status_code == 403
    endings = client.get("/api/trace").json()["endings"]
    held = {one["account"][4:]: one["amount"] for one in endings if "freeze" in (one["action"] or "")}
    assert {number: one["held"] for number, one in listed(client).items()} == held
    assert list(listed(client, freeze=COLLECTOR)) == [COLLECTOR[4:]]
    for start in ({}, {"account": SHOPKEEPER}):
        assert SHOPKEEPER[4:] not in client.get("/freeze-requests", params=WHY | start).text
        assert client.get("/freeze-requests", params=WHY | start | {"freeze": SHOPKEEPER}).status_code == 400
    with zipfile.ZipFile(io.BytesIO(client.get("/api/exports/freeze-requests", params=WHY).content)) as banks:
        having = [name for name in banks.namelist() if COLLECTOR[4:] in cells(banks.read(name))]
    assert having == ["지급정지요청_토스뱅크.xlsx"]
    assert demo.log("export")[-1]["reason"] == WHY["reason"]


def test_requests_mark_what_is_uncertain_and_hold_back_a_possible_victim(odd):
    found = listed(odd.client())
    assert set(found) == {MULE[4:], MASKED[4:], "555500000005"}  # the others have a victim's name
    assert found[MULE[4:]]["marks"] == []
    masked, bankless = found[MASKED[4:]], found["555500000005"]
    assert [mark.partition("]")[0] for mark in masked["marks"]] == ["[번호 확인 필요", "[추정"]
    assert [(one["inferred"], one["source"]) for one in masked["deposits"]] == [(True, "masked.csv 4행")]
    assert sum("번호 확인" in mark for mark in bankless["marks"]) == 2
    assert (bankless["balance"], bankless["deposits"][0]["at"]) == (None, "2026-03-03")
    assert "따로 포함" in listed(odd.client(), freeze="088:666600000006")["666600000006"]["marks"][-1]


def test_markup_and_formulas_stay_text(odd):
    client = odd.client()
    transfer = client.get("/api/reports?q=굵게").json()["reports"][0]["transfer"]
    client.post(f"/api/transfers/{transfer}/verdict", json={"verdict": "confirmed", "note": MARKUP})
    client.post(f"/api/transfers/{transfer}/assignee", json={"assignee": MARKUP})
    pages = ["/transfers?status=all", f"/transfers/{transfer}", "/accounts", f"/accounts/{MULE}", "/reports"]
    for path in (*pages, f"/trace?report={MARKUP}", "/trace/flow", "/freeze-requests?reason=test"):
        page = client.get(path).text
        assert "&lt;b id=x&gt;" in page and "<b id=x>" not in page, path
    for table, asked in (
        ("transfers", {"status": "all"}),
        ("freeze-requests", {"freeze": "020:777700000007"}),
        ("trace", {}),
    ):
        assert FORMULA in cells(client.get(f"/api/exports/{table}", params=WHY | asked).content)


def test_a_trace_waits_for_no_import_and_stops_at_its_limit(odd, monkeypatch):
    client = odd.client()
    with odd.casefile.lock():
        assert '<svg class="flow' in client.get("/trace/flow?hops=7").text
        with odd.casefile.write() as db:
            db.execute("UPDATE ledger SET revision = revision + 1")
        assert client.get("/api/trace?hops=7").json() == {"detail": CATCHING_UP}
        assert "load delay" in client.get("/trace/flow").text
    assert client.get("/api/trace").json()["paid_in"] == 1_100_000
    monkeypatch.setattr("ringtrace.provides.tracing.SECONDS", -1)
    assert client.get("/api/trace?hops=8").json() == {"detail": TOO_LONG}


def test_a_diagram_of_hundreds_of_accounts_stays_small_and_loses_nothing(tmp_path, open_site, monkeypatch):
    random = np.random.default_rng(1)
    town = invented.people(500, random)
    invented.write_table(invented.traffic(20_000, town.height, random), town, tmp_path / "table.csv")
    with ringtrace.Workspace(tmp_path / "workspace") as workspace:
        workspace.ingest(tmp_path / "table.csv")
    site = open_site(workspace.path)
    view = ledger_views.current(site.casefile)
    start = Start(view.accounts.sort("transfers")["account"][-1], rule=Rule.TRACED_FIRST)
    trace = site.desk.provide(Tracing).trace(start)
    reached = trace.transfers["to_account"].n_unique()
    assert reached > 100
    for columns in (folding.COLUMNS, 3):
        monkeypatch.setattr(folding, "COLUMNS", columns)
        diagram = draw(folding.fold(trace, view.account))
        boxes = [box for *_, box in diagram.boxes]
        assert len(boxes) <= columns * folding.BOXES_A_COLUMN + 1 < diagram.folded
        assert len({corner[:2] for corner in diagram.boxes}) == len(boxes)
        assert all(x + WIDTH <= diagram.width and y + HEIGHT <= diagram.height for x, y, _ in diagram.boxes)
        assert sum(box.members for box in boxes if box.column) == reached
        assert sum(box.amount for box in boxes if not box.column) == trace.paid_in
        assert sum(box.held for box in boxes) == trace.endings.filter(outcome="last seen")["amount"].sum()


@pytest.mark.parametrize("path", ["/transfers", "/accounts", "/reports", "/trace"])
def test_an_empty_workspace_says_what_to_do(empty_site, path):
    assert 'class="empty card"' in empty_site.client().get(path).text


def test_odd_input_is_refused_or_finds_nothing(demo):
    client = demo.client()
    for path in (
        f"/transfers?since=0001-01-01&until=9999-12-31&page={10**30}&account=(%00*&bank=x&name=%25",
        f"/transfers/{10**30}",
        "/accounts/a%2Fb (c)",
        "/accounts/" + "*" * 3_000,
        "/accounts?q=[(&freeze=any",
        "/reports?q=[(-",
        "/trace/flow?since=0001-01-01T00:00",
        "/trace/flow?since=2030-01-01T00:00Z",
        "/trace/flow?report=none",
        f"/trace/flow?account={SAFE}&hops=0",
    ):
        assert client.get(path).status_code in (200, 404), path
    for path, body in (
        ("freezes", r'{"accounts": ["\ud800"], "status": "frozen"}'),
        ("transfers/1/verdict", r'{"verdict": "refuted", "note": "\ud800"}'),
    ):
        sent = client.post(f"/api/{path}", content=body, headers={"content-type": "application/json"})
        assert 400 <= sent.status_code < 500


def test_triage_and_a_request_in_the_browser(site, page):
    page.goto("/transfers?sort=-amount")
    rows = page.locator("[data-item]")
    expect(rows.first).to_have_attribute("aria-current", "true")
    page.keyboard.type("cr")
    page.dispatch_event("body", "keydown", {"key": "ㅜ", "code": "KeyN"})
    page.keyboard.type("cj " + MARKUP)
    page.keyboard.press("Control+Enter")
    expect(rows.nth(2).locator("[data-note]")).to_have_text("cj " + MARKUP)
    page.keyboard.type("a\n")
    expect(rows.nth(2).locator("[data-assignee]")).to_have_text("김수사")
    stored = site.client().get("/api/transfers?sort=-amount").json()["transfers"][:4]
    assert [one["verdict"] for one in stored] == ["confirmed", "refuted", "inconclusive", None]
    page.keyboard.type("k\n")
    page.wait_for_url(f"**/transfers/{stored[1]['transfer']}")

    page.goto(f"/accounts/{SAFE}")
    page.uncheck(f"[name=freeze][value='{COLLECTOR}']")
    page.get_by_role("button", name="Trace again").click()
    page.wait_for_url("**rule=*")
    expect(page.locator(f"[name=freeze][value='{COLLECTOR}']")).not_to_be_checked()
    page.click("[data-request=print]")
    page.fill("#reason-dialog [name=reason]", "test")
    page.click("#reason-dialog [value=yes]")
    page.locator("[data-blank=case]").first.fill("2026-1")
    expect(page.locator("[data-blank=case]").last).to_have_text("2026-1")
    assert SAFE[4:] in page.content() and "토스뱅크" not in page.content()
