import io

import polars as pl


def test_a_ring_lists_what_holds_it_together(viewer):
    [largest, *_] = viewer.get("/api/rings").json()["rings"]
    whole = viewer.get(f"/api/rings/{largest['ring']}").json()
    assert len(whole["members"]) == largest["calls"] + largest["reports"]
    accounts = [thing["thing"] for thing in whole["things"] if thing["kind"] == "account"]
    assert len(accounts) == largest["accounts"]
    assert {"004:000000592637", "092:000000640271"} <= set(accounts)  # one is named, and one collects
    assert {link["standing"] for link in whole["links"]} == {"strong"}
    assert viewer.get("/rings/R999").status_code == 404


def test_a_decision_keeps_its_author_and_reaches_the_graph(site, investigator):
    def rings():
        return site.desk.graph().query("MATCH (r:Ring) RETURN count(r) AS rings").item()

    before = rings()
    money = [
        link["link"] for link in investigator.get("/api/links?kind=money&standing=strong").json()["links"]
    ]
    asked = {"links": money, "decision": "rejected", "note": "<b>환전상</b>"}
    assert {link["standing"] for link in investigator.post("/api/links/decisions", json=asked).json()} == {
        "rejected"
    }
    assert investigator.get("/api/rings").json()["total"] == before + 1
    with site.casefile.lock():  # the graph is written under it
        assert rings() == before + 1
    [decided] = investigator.get(f"/api/links/{money[0]}/decisions").json()
    assert (decided["author"], decided["note"]) == ("김수사", "<b>환전상</b>")
    assert "<b>환전상" not in investigator.get("/links?standing=rejected").text
    exported = investigator.get("/api/exports/links?format=csv&reason=report").content
    assert pl.read_csv(io.BytesIO(exported)).filter(standing="rejected").height == len(money)


def test_a_call_is_taken_out_of_a_ring_and_put_back(page):
    page.goto("/rings/R1")
    page.locator("#picture canvas").first.wait_for()
    row = page.get_by_role("row").filter(has_text="demo-03")
    row.get_by_role("button", name="Take out").click()
    page.get_by_role("button", name="Save").click()
    row.wait_for(state="detached")
    page.goto("/rings/R1?standing=rejected")
    page.locator(".links li").filter(has_text="The same account").first.get_by_role(
        "button", name="Undo"
    ).click()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("cell", name="demo-03").wait_for()
    assert row.count() == 1
