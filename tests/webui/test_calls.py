import polars as pl
import pytest

import ringtrace
from webui.pipeline import Obstacle
from webui.routers import queue


@pytest.fixture
def demo_folder(site):
    return site.casefile.folder


@pytest.fixture
def call(investigator):
    return investigator.get("/api/calls").json()["calls"][0]


def test_the_tabs_share_out_every_call_page_by_page(investigator, demo_folder, monkeypatch):
    monkeypatch.setattr(queue, "PAGE", 4)
    stored = (
        ringtrace.Workspace(demo_folder)
        .calls()
        .sort("score", descending=True, nulls_last=True, maintain_order=True)
    )
    for tab, status in queue.TABS.items():
        expected = stored.filter(
            {"all": True, "raised": pl.col("review")}.get(tab, pl.col("status") == status)
        )
        last = investigator.get("/api/calls", params={"status": tab, "page": 10**30}).json()
        pages = [
            investigator.get("/api/calls", params={"status": tab, "page": n + 1}).json()
            for n in range(last["pages"])
        ]
        assert [call["id"] for page in pages for call in page["calls"]] == expected["id"].to_list()
        assert last == pages[-1] and last["counts"][tab] == expected.height
        assert investigator.get("/", params={"status": tab}).status_code == 200


def test_a_flag_comes_with_quotations_from_the_call(investigator, call):
    evidence = investigator.get(f"/api/calls/{call['id']}").json()
    assert call["facts"] and all(fact["quote"] in evidence["text"] for fact in call["facts"])
    attention = [fact["attention"] for fact in evidence["facts"]]
    assert attention == sorted(attention, reverse=True) and sum(attention) == pytest.approx(1, abs=1e-3)
    assert investigator.get(f"/api/calls/{call['id']}/turns").json()["points"][-1]["score"] == call["score"]


def test_the_chart_says_why_when_the_score_cannot_be_repeated(
    demo_folder, call, other_model, new_cue, open_site
):
    def obstacle():
        return open_site(demo_folder).client().get(f"/api/calls/{call['id']}/turns").json()["unavailable"]

    with ringtrace.Workspace(demo_folder) as workspace:
        workspace.rescore(model=other_model)
    assert obstacle() is None
    new_cue()
    assert obstacle() == Obstacle.CUES_CHANGED
    with (other_model / "model.json").open("a") as config:
        config.write("\n")
    assert obstacle() == Obstacle.MODEL_CHANGED
    (other_model / "model.json").unlink()
    assert obstacle() == Obstacle.MODEL_GONE


def test_odd_calls_have_pages_and_their_text_stays_text(tmp_path, open_site):
    markup = "<img src=x onerror=alert(1)>"
    texts = ["네", f"{markup} 서울중앙지검 {markup} 수사관입니다 지금 바로 안전계좌로 이체하세요"]
    pl.DataFrame({"id": ["short", markup], "text": texts}).write_csv(tmp_path / "odd.csv")
    with ringtrace.Workspace(tmp_path / "workspace") as workspace:
        workspace.ingest([])
        client = open_site(workspace.path).client()
        assert "no calls yet" in client.get("/").text
        workspace.ingest(tmp_path / "odd.csv")
        short, marked = workspace.calls()["id"]
        workspace.record_verdict(marked, "refuted", note=markup, author=markup)
    for address in ("/?status=all", f"/calls/{marked}"):
        page = client.get(address).text
        assert "&lt;img src=x" in page and "<img src=x" not in page and "invented" not in page
    for address in ("/?status=not-scored", f"/calls/{short}"):
        page = client.get(address).text
        assert "only a few words" in page and "does not make" in page
    assert Obstacle.NOT_SCORED in client.get(f"/calls/{short}/turns").text
