import base64
import hashlib
import io
import re
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import networkx
import polars as pl
import pytest

from casefile import calls, cases

CASE = "/api/cases/1"
PNG = b"\x89PNG\r\n\x1a\n invented"
VIEW = {
    "title": "관계도",
    "url": "/explore",
    "image": f"data:image/png;base64,{base64.b64encode(PNG).decode()}",
}


@pytest.fixture
def case(investigator):
    new = {"ring": "R1", "number": "2026-가상-77", "summary": "첫 줄\n둘째 줄"}
    return investigator.post("/api/cases", json=new).json()


def held(client, kind):
    return [event["item"] for event in client.get(CASE).json()["timeline"] if event["kind"] == kind]


def test_a_ring_becomes_a_case_that_can_be_found(site, viewer, case):
    ring, whole = viewer.get("/api/rings/R1").json()["ring"], viewer.get(CASE).json()
    assert [whole["counts"][kind] for kind in ("call", "report", "account")] == [
        ring[count] for count in ("calls", "reports", "accounts")
    ]
    assert whole["schedule"]["total"] == ring["loss"]
    times = [event["at"] for event in whole["timeline"]]
    assert times == sorted(times)
    with site.casefile.read() as db:
        assert [len(cases.find(db, text)) for text in ("2026 가상77", "조직r1", "78", "-")] == [1, 1, 0, 0]
    assert viewer.get("/api/cases?kind=ring&item=R1").json()["cases"][0]["holds"]
    for tab in ("timeline", "offences", "accounts", "history"):
        assert "data-post" not in viewer.get(f"/cases/1?tab={tab}").raise_for_status().text


def test_a_case_says_how_its_ring_has_changed_and_changes_only_when_told(investigator, case):
    def drift():
        [ring] = investigator.get(CASE).json()["rings"]
        return [[one["item"] for one in ring[side] if one["kind"] == "call"] for side in ("gained", "lost")]

    first, _, _, leaver, *_ = before = held(investigator, "call")
    investigator.post(f"{CASE}/removals", json={"kind": "call", "items": [first]})
    links = investigator.post("/api/links/decisions", json={"member": leaver, "decision": "rejected"}).json()
    assert drift() == [[], [leaver]] and leaver in held(investigator, "call")
    investigator.post(f"{CASE}/rings/R1", json={"answer": "drop"})
    assert drift() == [[], []] and leaver not in held(investigator, "call")
    investigator.post(
        "/api/links/decisions", json={"links": [one["link"] for one in links], "decision": None}
    )
    assert drift() == [[leaver], []]
    investigator.post(f"{CASE}/rings/R1", json={"answer": "add"})
    assert held(investigator, "call") == before[1:]

    investigator.post(f"{CASE}/items", json={"kind": "call", "items": [first]})
    investigator.post(f"{CASE}/removals", json={"kind": "ring", "items": ["R1"]})
    assert held(investigator, "call") == [first]
    investigator.post(f"{CASE}/items", json={"kind": "ring", "items": ["R1"]})
    assert held(investigator, "call") == before


def test_two_people_editing_lose_nothing(investigator, admin, case):
    stale = {"revision": case["revision"]}
    admin.patch(
        CASE, json=stale | {"title": "그쪽 제목", "summary": "첫 줄\n둘째 줄\n그쪽", "agency": "가상서"}
    )
    mine = {"title": "내 제목", "summary": "고친 줄\n둘째 줄", "officer": "이형사", "agency": ""}
    answer = investigator.patch(CASE, json=stale | mine)
    [conflict] = answer.json()["conflicts"]
    assert answer.status_code == 409
    assert [conflict[part] for part in ("theirs", "yours", "author")] == ["그쪽 제목", "내 제목", "박관리"]
    now = investigator.get(CASE).json()["case"]
    assert [now[field] for field in mine] == ["그쪽 제목", "고친 줄\n둘째 줄\n그쪽", "이형사", "가상서"]

    assert investigator.patch(
        CASE, json={"revision": answer.json()["revision"], "title": "내 제목"}
    ).is_success
    titles = [one for one in investigator.get(f"{CASE}/history").json() if one["field"] == "title"]
    assert [(one["author"], one["text"]) for one in titles[:2]] == [
        ("김수사", "내 제목"),
        ("박관리", "그쪽 제목"),
    ]


def test_additions_at_once_all_arrive(site, investigator, case):
    note = investigator.post(f"{CASE}/notes", json={"text": "공동 메모"}).json()["id"]
    revision = investigator.get(CASE).json()["case"]["revision"]
    clients = {f"형사{number}": site.client(name=f"형사{number}") for number in range(5)}

    def work(name):
        edit = {"revision": revision, "note": f"공동 메모\n{name}"}
        clients[name].patch(f"{CASE}/notes/{note}", json=edit).raise_for_status()
        clients[name].post(f"{CASE}/notes", json={"text": name}).raise_for_status()
        return (
            clients[name].post(f"{CASE}/items", json={"kind": "transfer", "items": ["500"]}).json()["moved"]
        )

    with ThreadPoolExecutor(5) as pool:
        assert sum(pool.map(work, clients)) == 1
    shared, *own = [event["note"] for event in investigator.get(CASE).json()["timeline"] if event["note"]]
    assert sorted(shared["text"].splitlines()) == ["공동 메모", *clients]
    assert {(one["author"], one["text"]) for one in own} == {(name, name) for name in clients}


def test_a_secret_typed_into_a_case_is_stored_nowhere(site, investigator, case):
    typed = "비밀번호는  73915\t이고\n\n주민번호 ９００１０１-1234567, 계좌 110-123-456789"
    saved = investigator.post(f"{CASE}/notes", json={"text": typed}).json()["text"]
    assert saved == "비밀번호는  *****\t이고\n\n주민번호 ******-*******, 계좌 110-123-456789"
    investigator.patch(CASE, json={"revision": case["revision"], "summary": typed}).raise_for_status()
    with site.casefile.read() as db:
        assert not db.execute("SELECT * FROM case_texts WHERE text LIKE '%73915%'").fetchall()


def test_what_does_not_exist_or_leads_elsewhere_is_refused(investigator, case):
    for kind in ("call", "report", "account", "transfer", "ring", "note", "view"):
        for item in ("nothing", "9" * 30):
            assert investigator.post(f"{CASE}/items", json={"kind": kind, "items": [item]}).status_code == 404
    svg = "data:image/png;base64," + base64.b64encode(b"<svg/>").decode()
    for wrong in ({"url": "//elsewhere.invalid"}, {"url": "javascript:1"}, {"image": svg}, {"title": " "}):
        assert investigator.post(f"{CASE}/views", json=VIEW | wrong).status_code == 422
    assert investigator.patch(CASE, json={"revision": case["revision"] + 1, "title": "x"}).status_code == 422
    assert investigator.post("/api/cases", json={"ring": "R999"}).status_code == 404
    assert investigator.get("/api/cases").json()["total"] == 1


def test_the_report_quotes_word_for_word_and_keeps_scores_out_of_the_evidence(
    site, investigator, viewer, case
):
    assert viewer.get("/cases/1/report?reason=송치").status_code == 403
    assert investigator.get("/cases/1/report").status_code == 422
    report = investigator.get("/cases/1/report?reason=송치").text
    assert site.log("export")[-1]["reason"] == "송치" and "지어낸 자료" in report
    _, evidence, inference = re.split('<h2 class="part', report)
    with site.casefile.read() as db:
        texts = "\n".join(calls.texts(db, held(investigator, "call"))["text"])
        (model,) = db.execute("SELECT version FROM models").fetchone()
    quoted = re.findall("<td>“…?(.+?)…?”</td>", evidence, re.DOTALL)
    assert len(quoted) > 20 and all(words in texts for words in quoted)
    assert model in inference and model not in evidence and "[추정]" in inference and "[추정]" not in evidence
    stored = {
        hashlib.sha256(file.read_bytes()).hexdigest()
        for file in site.casefile.evidence.rglob("*")
        if file.is_file()
    }
    assert set() < set(re.findall("<code>(.+?)</code>", evidence)) <= stored


def test_markup_formulas_and_control_characters_stay_text(investigator, case):
    text = '=1+1<img src=x>]]>&"\x01'
    edit = dict.fromkeys(("title", "number", "agency", "officer", "summary"), text)
    revision = investigator.patch(CASE, json=edit | {"revision": case["revision"]}).json()["revision"]
    investigator.patch(f"{CASE}/offences/0", json={"revision": revision, "place": text, "deceit": text})
    investigator.post(f"{CASE}/notes", json={"text": text})
    investigator.post(f"{CASE}/views", json=VIEW | {"title": text})
    for path in ("", "/1", "/1?tab=offences", "/1?tab=history", "/1/report?reason=<img src=x>"):
        page = investigator.get(f"/cases{path}").raise_for_status().text
        assert "&lt;img src=x" in page and "<img src=x" not in page

    def exported(path):
        return io.BytesIO(
            investigator.get(f"/api/exports/cases/1{path}?reason=시험").raise_for_status().content
        )

    for path in ("", "/offences"):
        book = ZipFile(exported(path))
        assert not any(b"<f>" in book.read(name) for name in book.namelist() if "worksheets" in name)
    assert pl.read_excel(exported(""), sheet_name="Notes")["text"].item().startswith(text[:-1])

    graph = networkx.read_graphml(exported("/graphml"), force_multigraph=True)
    assert graph.graph["title"] == text.replace("\x01", "\\u0001") and graph.graph["invented"] is True
    edges = [data for *_, data in graph.edges(data=True)]
    assert sum(edge["amount"] for edge in edges if edge.get("role") == "피해금") == 99_200_000
    assert {edge["inference"] for edge in edges if edge["relation"] == "linked"} == {True}


def test_an_empty_case_has_every_page_and_paper(empty_site):
    client = empty_site.client()
    client.post("/api/cases", json={"title": "빈 사건"})
    pages = [f"/cases/1?tab={tab}&" for tab in ("timeline", "offences", "accounts", "history")]
    papers = [f"/api/exports/cases/1{path}?" for path in ("", "/graphml", "/offences", "/report")]
    assert {client.get(f"{path}reason=시험").status_code for path in pages + papers} == {200}


def test_work_outlasts_an_undo_and_its_evidence_comes_back(site, investigator, case, demo_calls):
    investigator.patch(f"{CASE}/offences/0", json={"revision": case["revision"], "place": "가상역"})
    investigator.post(f"{CASE}/views", json=VIEW)
    assert investigator.get(f"{CASE}/views/1/image").content == PNG
    its_calls = held(investigator, "call")
    before, workspace = investigator.get(CASE).json(), site.desk.workspace
    with site.casefile.read() as db:
        sql = "SELECT id FROM imports WHERE path LIKE '%calls.csv' OR path LIKE '%reports.csv'"
        imports = [number for (number,) in db.execute(sql)]
    workspace.undo(imports, shelve=True)

    undone = investigator.get(CASE).json()
    assert len(undone["gone"]) == before["counts"]["call"] + before["counts"]["report"]
    assert undone["schedule"]["total"] == 0
    assert "원자료가 없어진 항목" in investigator.get("/cases/1/report?reason=시험").text
    assert "undone or erased" in investigator.get("/cases/1?tab=history").text
    assert investigator.get(f"{CASE}/views/1/image").status_code == 404

    with site.casefile.write() as db:
        db.execute("UPDATE workspace SET invented = 0")  # a demo takes no imports
    assert not workspace.ingest([demo_calls, demo_calls.with_name("reports.csv")]).refusals
    after = investigator.get(CASE).json()
    assert (after["gone"], held(investigator, "call")) == ([], its_calls)
    [ring] = after["rings"]
    assert ring["now"] and ring["gained"] == ring["lost"] == []
    assert after["schedule"]["total"] == before["schedule"]["total"]
    assert after["schedule"]["offences"][0]["place"] == "가상역"


def test_three_clicks_lead_from_a_ring_to_paper(page):
    page.add_init_script("window.print = () => document.body.dataset.printed = 'yes'")
    page.goto("/rings/R1")
    page.get_by_role("button", name="Make a case").click()
    page.get_by_role("button", name="Print the report").click()
    page.get_by_label("Why do you need it?").fill("송치")
    page.get_by_role("button", name="Continue").click()
    page.locator("body[data-printed]").get_by_role("heading", name="범죄일람표").wait_for()

    page.goto("/rings/R2")
    page.get_by_role("button", name="Add to a case").click()
    page.locator(".case-picker li button").click()
    page.wait_for_url("**/cases/1")
    assert page.get_by_role("link", name="Ring R2").is_visible()


def test_a_clash_is_shown_beside_what_was_typed(page, admin, case):
    page.goto("/cases/1")
    page.get_by_label("Write a note").fill("쓰다 만 메모")
    page.get_by_role("button", name="Edit", exact=True).click()
    dialog = page.locator("#edit-case")
    dialog.get_by_label("Title").fill("내 제목")
    dialog.get_by_label("Summary").fill("고친 줄\n둘째 줄")
    theirs = {"title": "그쪽 제목", "agency": "가상서", "summary": "첫 줄\n둘째 줄\n그쪽"}
    admin.patch(CASE, json={"revision": case["revision"], **theirs})
    dialog.get_by_role("button", name="Save").click()
    assert "그쪽 제목" in dialog.get_by_role("alert").inner_text()
    assert dialog.get_by_label("Title").input_value() == "내 제목"
    page.faults[:] = [fault for fault in page.faults if "409" not in fault]

    dialog.get_by_role("button", name="Save").click()
    page.get_by_role("heading", name="내 제목").wait_for()
    saved = admin.get(CASE).json()["case"]
    assert (saved["agency"], saved["summary"]) == ("가상서", "고친 줄\n둘째 줄\n그쪽")
    page.get_by_role("button", name="Add the note").click()
    note = page.locator(".event.note").filter(has_text="쓰다 만 메모")
    note.get_by_role("button", name="Remove from the case").click()
    note.wait_for(state="detached")
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Put back").click()
    page.get_by_text("Nothing has been removed.").wait_for()
