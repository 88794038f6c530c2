import io
from dataclasses import replace

import polars as pl
import pytest

from casefile import people, queries
from casefile.folder import Casefile
from tests.graph.ledgers import ledger, pay
from webui.needs.querying import Querying
from webui.routers import console

COUNT = "MATCH (n) RETURN count(*)"


def run(client, cypher="", **more):
    return client.post("/api/queries", json={"cypher": cypher, **more})


@pytest.fixture
def small_site(store, open_site, tmp_path):
    site = open_site(Casefile.create(tmp_path / "small").folder)
    paid = [pay("1111", "2222", 10, 0), pay("1111", "2222", 5, 1), pay("2222", "=1+1", 7, 2)]
    site.desk.graph().write_ledger(ledger(*paid))
    return site


def test_a_query_cannot_write_or_touch_a_file_and_stops_at_its_limits(small_site, tmp_path, monkeypatch):
    viewer, admin = small_site.client("viewer"), small_site.client("admin")
    private, out = tmp_path / "private.csv", tmp_path / "out.csv"
    private.write_text("word\nhidden\n")
    before = run(viewer, COUNT).json()["rows"]
    refused = [
        "MATCH (n:Account) DETACH DELETE n",
        "MATCH (n:Account) SET n.holder = 'x' RETURN n",
        "WITH 1 AS x CREATE (:Ring {id: 'x'})",
        "RETURN 1; CREATE (:Ring {id: 'x'})",
        f"WITH 1 AS x LOAD FROM '{private}' RETURN *",
        f"WITH 1 AS x LOAD CSV FROM '{private.as_uri()}' AS row RETURN row",
        f"WITH 1 AS x CALL read_csv_serial('{private}') RETURN *",
        f"COPY (MATCH (n:Account) RETURN n.id) TO '{out}'",
        f"EXPORT DATABASE '{out}'",
    ]
    for cypher in refused:
        for path in ("/api/queries", "/api/exports/query?reason=test"):
            answer = admin.post(path, json={"cypher": cypher})
            assert answer.status_code == 400 and "hidden" not in answer.text, cypher
    assert not out.exists()
    assert [entry["status"] for entry in small_site.log("query")] == [200] + [400] * len(refused)

    many = "UNWIND range(1, 2000) AS n RETURN n ORDER BY n"
    shown = run(viewer, many).json()
    assert (shown["rows"], shown["more"]) == ([[n] for n in range(1, 501)], True)
    assert "too large to show" in run(viewer, "UNWIND range(1, 100000) AS n RETURN collect(n)").text
    assert viewer.post("/api/exports/query?reason=test", json={"cypher": many}).status_code == 403
    assert admin.post("/api/exports/query", json={"cypher": many}).status_code == 422
    whole = admin.post("/api/exports/query?reason=test&format=csv", json={"cypher": many})
    assert pl.read_csv(io.BytesIO(whole.content)).height == 2000

    with monkeypatch.context() as patch:
        patch.setattr(console, "SHOWN", replace(console.SHOWN, seconds=0.3))
        ranges = " ".join(f"UNWIND range(1, 9000) AS {name}" for name in "abc")
        assert "limit of 0.3 seconds" in run(viewer, f"{ranges} RETURN max(a * b + c)").json()["detail"]
    assert run(viewer, COUNT).json()["rows"] == before


def test_an_answer_is_drawn_with_its_transfers_folded_and_a_slip_gets_a_hint(small_site):
    viewer = small_site.client("viewer")
    for cypher in (
        "MATCH (a:Account)-[t:TRANSFER]->(b) RETURN a, t, b",
        "MATCH p = (:Account {id: '1111'})-[:TRANSFER*1..2]->() RETURN p",
    ):
        graph = run(viewer, cypher).json()["graph"]
        assert {node["title"] for node in graph["nodes"]} == {"1111", "2222", "=1+1"}
        folded = {
            edge["source"]: (edge["properties"]["count"], edge["properties"]["amount"])
            for edge in graph["edges"]
        }
        assert folded == {"Account:1111": (2, 15), "Account:2222": (1, 7)}
    assert run(viewer, "MATCH ()-[t:TRANSFER]->() RETURN t").json()["graph"]["loose"] == 3
    assert run(viewer, "RETURN {_LABEL: 'Call', id: 'x', at: 3} AS m").json()["graph"]["nodes"] == []
    assert "Did you mean Account?" in run(viewer, "MATCH (a:Acount) RETURN a").text
    assert run(viewer, "RETURN $x AS x", parameters={"x": "') //"}).json()["rows"] == [["') //"]]
    assert "$x 값을" in viewer.post("/api/queries?lang=ko", json={"cypher": "RETURN $x"}).json()["detail"]


def test_history_is_ones_own_masked_and_kept_during_an_import(empty_site, monkeypatch):
    monkeypatch.setattr(queries, "KEPT", 2)
    viewer, other = empty_site.client("viewer"), empty_site.client("admin")
    secret = "// 주민번호 900101-1234568\nRETURN $비밀번호 AS x"
    run(viewer, "RETURN 1")
    with empty_site.casefile.write():
        run(viewer, "RETURN nothing")
        for _ in range(2):
            assert run(viewer, secret, parameters={"비밀번호": "4829"}).json()["rows"] == [["4829"]]
    last, failed = viewer.get("/api/queries").json()
    assert (failed["cypher"], failed["rows"], last["rows"]) == ("RETURN nothing", None, 1)
    assert last["cypher"].endswith("\nRETURN $비밀번호 AS x")
    for entry in (last, empty_site.log("query")[-1]):
        assert "234568" not in entry["cypher"] and entry["parameters"] == {"비밀번호": "****"}
    assert other.get("/api/queries").json() == []
    with empty_site.access.write() as db:
        people.remove(db, "이열람")
    assert empty_site.client("viewer").get("/api/queries").json() == []


def test_one_person_runs_one_query_at_a_time(empty_site):
    with empty_site.desk.provide(Querying).turn("이열람"):
        assert "still running" in run(empty_site.client("viewer"), "RETURN 1").text
        assert run(empty_site.client("admin"), "RETURN 1").status_code == 200
    assert run(empty_site.client("viewer"), "RETURN 1").status_code == 200


def test_saved_queries_answer_as_on_the_command_line(site, viewer):
    viewer.headers["accept-language"] = "ko"
    for query in viewer.get("/api/queries/saved").json():
        answer = run(viewer, saved=query["name"])
        assert answer.status_code == 200, answer.text
        assert not [name for name in answer.json()["headings"] if name.isascii()], query["name"]
    given = {"hours": "1"}
    answer = run(viewer, saved="demand-then-transfer", parameters=given).json()
    expected = site.desk.workspace.saved_query("demand-then-transfer", given)
    assert answer["columns"] == expected.columns
    assert (
        [row[answer["columns"].index("evidence")] for row in answer["rows"]]
        == list(expected["evidence"])
        != []
    )
    assert run(viewer, saved="fan-in", parameters={"nothing": 1}).status_code == 400


def test_the_page(site, page):
    markup = "<img src=x onerror=alert(1)>"
    page.goto("/console?cypher=RETURN+$x+AS+x&p.x=" + markup)
    page.get_by_text("This query came with the link").wait_for()
    assert not site.log("query")
    page.keyboard.press("Control+Enter")
    assert page.locator("#rows td").inner_text() == markup

    page.click("#fresh")
    page.keyboard.type("MATCH ")
    page.click("[data-tab=schema]")
    page.locator("#schema summary", has_text="Fact").first.click()
    page.get_by_role("button", name="(f:Fact)").click()
    page.keyboard.type(", (c:Call) RETURN f.id")
    page.click("#run")
    page.get_by_text("only the first 500 rows").wait_for()
    page.reload()
    assert page.input_value("#cypher") == "MATCH (f:Fact), (c:Call) RETURN f.id"

    page.click("[data-saved=shared-accounts]")
    page.fill("[data-parameter=calls]", "99")
    page.keyboard.press("Enter")
    page.get_by_text("The query found no rows.").wait_for()
    page.click("[data-tab=history]")
    page.locator("#past .entry").nth(2).click()
    assert page.input_value("[data-parameter=x]") == markup

    page.get_by_role("button", name="Calls and their accounts").click()
    page.click("#run")
    calls = page.locator("#legend [data-kind=Call] b").inner_text()
    page.click("#export")
    page.locator("#reason-dialog [name=reason]").fill("for the file")
    with page.expect_download():
        page.click("#reason-dialog [value=yes]")
    page.click("#explore")
    page.wait_for_url("**/explore?view=*")
    assert page.locator("#legend [data-kind=Call] b").inner_text() == calls
