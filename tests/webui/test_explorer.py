import io
from pathlib import Path

import polars as pl

from graph.explorer.relations import LABELS
from tests.graph.ledgers import ledger, pay

HUB, MARKUP = "Account:004:5550000", "<img src=x onerror=alert(1)>') RETURN 1 //"
SPOTS = "Object.fromEntries(window.canvas._cyreg.cy.nodes().map((n) => [n.id(), n.position()]))"


def test_every_kind_of_node_and_edge_is_told_in_korean_with_a_page_that_exists(site, viewer):
    viewer.headers["accept-language"] = "ko"
    graph = site.desk.graph()
    keys = [
        f"{label}:{name}"
        for label in LABELS
        for name in graph.query(f"MATCH (n:{label}) RETURN n.id ORDER BY n.id LIMIT 30")["n.id"]
    ]
    view = viewer.post("/api/graph/view", json={"nodes": [*keys, "Call:gone"]}).json()
    assert view["missing"] == ["Call:gone"]
    assert len({edge["key"] for edge in view["edges"]}) == len(view["edges"]) > 100
    assert not [edge for edge in view["edges"] if edge["name"].isascii()]
    for node in {node["label"]: node for node in view["nodes"]}.values():
        assert not [name for name, _ in node["details"] if name.isascii()]
        assert node["label"] not in ("Fact", "Qualifier") or not node["title"].isascii()
        assert not node["href"] or viewer.get(node["href"]).status_code == 200, node["href"]
        ways = viewer.get("/api/graph/node", params={"node": node["key"]}).json()["relations"]
        assert ways and not [way for way in ways if way["name"].isascii()]


def test_bad_input_is_refused_and_a_view_leaves_only_with_a_reason(empty_site):
    empty_site.desk.graph().write_ledger(ledger(pay("1111", "=1+1", 7, 0), pay("1111", "=1+1", 2, 1)))
    client, node = empty_site.client("investigator"), {"node": "Account:1111"}
    way = node | {"type": "TRANSFER", "direction": "out", "label": "Party"}
    for path, given, status in [
        ("node", {"node": "Account) RETURN 1 //:1111"}, 400),
        ("node", {"node": "Graph:graph"}, 400),
        ("node", {"node": "Account:1111'})"}, 404),
        ("node", node | {"since": "2026-03-02", "until": "2026-03-01"}, 400),
        ("node", node | {"since": "0001-01-01", "until": "9999-12-31"}, 200),
        ("neighbours", way | {"type": "TRANSFER|NAMES"}, 422),
        ("neighbours", way | {"label": "Party) //"}, 422),
    ]:
        assert client.get(f"/api/graph/{path}", params=given).status_code == status, given
    (party,) = client.get("/api/graph/neighbours", params=way).json()["nodes"]
    chosen = {"nodes": [node["node"], party["key"]]}
    assert client.post("/api/exports/graph", json=chosen).status_code == 422
    file = client.post("/api/exports/graph?reason=test&format=csv", json=chosen).content
    table = pl.read_csv(io.BytesIO(file))
    assert table.drop_nulls("amount").select("count", "amount").rows() == [(2, 9)]
    assert "=1+1" not in table["title"]
    assert (
        client.post("/api/exports/graph-picture?reason=test", json=chosen | {"image": "é"}).status_code == 422
    )
    assert client.post("/api/graph/view", json={"nodes": ["Ring:R1"] * 501}).status_code == 422


def test_the_page(site, page):
    hub = HUB.partition(":")[2]
    paid = [pay(f"004:777{n:04}", hub, 1000 + n, 24 * 60 * (n % 2)) for n in range(45)]
    paid += [pay(hub, MARKUP, 500, 0), pay(hub, MARKUP, 300, 1)]
    site.desk.graph().write_ledger(ledger(*(row | {"transfer": 10**9 + n} for n, row in enumerate(paid))))

    def spots():
        page.locator("#explorer[aria-busy=false]").wait_for()
        return page.evaluate(SPOTS)

    def hidden(number):
        page.get_by_text(f"Hidden neighbours: {number}", exact=True).wait_for()

    page.goto("/explore")
    page.fill("#find input", "555-0000")
    page.keyboard.press("Enter")
    hidden(35)
    first = spots()
    page.click("[data-way='TRANSFER in Account']")
    hidden(15)
    grown = spots()
    assert len(grown) == len(first) + 20 and first.items() <= grown.items()
    page.click("#undo")
    hidden(35)
    page.keyboard.press("Control+Shift+z")
    hidden(15)
    assert spots() == grown
    page.reload()
    hidden(15)
    assert spots() == grown

    page.locator("[data-edge]", has_text=MARKUP).click()
    assert page.locator("#panel h2", has_text="₩800").inner_text() == "₩800 (2)"
    page.locator("#panel a[href='/transfers/1000000046']").wait_for()
    page.locator("#panel .lines button", has_text="5550000").click()
    page.get_by_role("button", name="Collapse").click()
    hidden(46)
    page.fill("#since", "2026-03-03")
    hidden(22)

    page.get_by_role("button", name="Find a path").first.click()
    page.fill("[name=target]", "7770002")
    page.locator("#path-dialog [role=option]").click()
    page.click("#path-dialog [value=yes]")
    page.get_by_text("No path joins them").wait_for()
    page.fill("[name=target]", "7770001")
    page.locator("#path-dialog [role=option]").click()
    page.click("#path-dialog [value=yes]")
    page.get_by_text("Steps on the shortest path found: 1.").wait_for()

    page.goto("/explore?node=Ring:R1")
    page.locator("[data-edge]").first.click()
    page.locator("#panel .lines button").first.click()
    page.locator("[data-edge=LINKED]").first.click()
    page.get_by_role("button", name="Reject", exact=True).click()
    page.click("#decision-dialog [value=yes]")
    page.get_by_role("button", name="Undo the decision").wait_for()
    page.locator("#legend").get_by_text("Rejected link").wait_for()

    page.click(".tools .menu summary")
    page.click("#export-picture")
    page.locator("#reason-dialog [name=reason]").fill("for the file")
    with page.expect_download() as saved:
        page.click("#reason-dialog [value=yes]")
    assert Path(saved.value.path()).read_bytes().startswith(b"\x89PNG")
    assert site.log("export")[-1]["reason"] == "for the file"

    kept = spots()
    page.click("#keep")
    page.click("#keep-dialog [value=yes]")
    page.locator(".case-picker input").fill("가상 사건")
    with page.expect_response("**/api/cases/*/views") as answered:
        page.get_by_role("button", name="New case").click()
    page.goto(answered.value.json()["url"])
    assert spots() == kept
    page.goto("/explore?view=damaged")
    page.get_by_text("This link is damaged").wait_for()
