"""Search, the queue, originals and live scores, on a few invented calls with hostile text in them."""

import csv
import io
import re
import unicodedata
from html import unescape

import polars as pl
import pytest
import pyzipper

import ringtrace
from casefile import cases, imports, scores
from ringtrace.classifiers import load_classifier
from tests.webui.fixtures import copy_of
from webui.needs.calls import Missing
from webui.search import groups

MARKUP = "<img src=x onerror=alert(1)>"
CYPHER = "'}) MATCH (n) DETACH DELETE n //"
FORMULA = "=HYPERLINK(A1)"
SCAM = (
    "[00:03] 발신자: 서울중앙지검 도하준 수사관입니다. 본인 명의 대포통장이 범죄에 연루되었습니다.\n"
    "[00:09] 수신자: 제 주민등록번호는 900101-1234568입니다.\n"
    "[01:15] 발신자: 아무에게도 말하지 마시고 지금 바로 안전계좌로 이체하세요. "
    "국민은행 000-21-0987-654입니다.\n"
    "[01:30] 발신자: 제 번호는 공일공 공일사이 칠칠팔팔입니다. 이 번호로 전화 주세요."
)
HONEST = "어제 주문한 책상이 아직 안 왔어요. 배송비는 국민은행 000-21-0987-654 계좌로 입금하면 되죠?"
HOSTILE = f"{MARKUP} 서울중앙지검 {CYPHER} 수사관입니다 {FORMULA} 지금 바로 안전계좌로 이체하세요"
CALLS = {"scam": SCAM, "honest": HONEST, MARKUP: HOSTILE, FORMULA: f"{HOSTILE} 빨리요", "short": "네"}
WHY = {"reason": "영장 신청"}


@pytest.fixture(scope="module")
def built(tmp_path_factory, no_settings_of_the_developers):
    folder = tmp_path_factory.mktemp("calls")
    table, locked = folder / "=1+1 & '.csv", folder / "locked.zip"
    times = ["2026-03-01 23:59:59", "2026-03-02 00:00:00", None, None, None]
    columns = {"id": list(CALLS), "text": list(CALLS.values()), "at": times}
    pl.DataFrame(columns | {"caller": ["010-0142-5566", *[None] * 4]}).write_csv(table)
    with pyzipper.AESZipFile(locked, "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(b"open sesame")
        archive.writestr("locked.txt", "잠긴 파일의 비밀번호는 4821입니다")
    with ringtrace.Workspace(folder / "workspace") as workspace:
        workspace.ingest([table, locked], password="open sesame")
        return workspace.path, dict(workspace.calls().select("name", "id").iter_rows())


@pytest.fixture
def site(built, open_site, tmp_path):
    return open_site(copy_of(built[0], tmp_path / "workspace"))


@pytest.fixture
def ids(built):
    return built[1]


def search(client, q, **more):
    return client.get("/api/search", params={"q": q, **more}).json()


def names(client, **filters):
    return [
        call["name"] for call in client.get("/api/calls", params={"status": "all"} | filters).json()["calls"]
    ]


def test_a_number_is_found_however_it_is_typed(viewer):
    ways = {
        ("identifiers", "01001425566"): [
            "01001425566",
            "+82 10-0142-5566",
            "+82 (0)10 0142 5566",
            "５５６６",
        ],
        ("identifiers", "01001427788"): [
            "010.0142.7788",
            "7788",
            "공일공 공일사이 칠칠팔팔",
            "+82-10-0142-77",
        ],
        ("accounts", "000210987654"): [
            "000 210 987654",
            "국민은행 000-21-0987-654",
            "KB 7654",
            "004:000210987654",
        ],
    }
    for (group, value), typed in ways.items():
        for q in typed:
            found = search(viewer, q)
            assert [hit["value"] for hit in found[group]["hits"]] == [value], q
            assert "scam" in [hit["name"] for hit in found["calls"]["hits"]], q
    assert search(viewer, "신한은행 000-21-0987-654")["accounts"]["total"] == 0
    assert search(viewer, "7788")["calls"]["hits"][0]["snippet"]["match"] == "공일공 공일사이 칠칠팔팔"


def test_a_phrase_is_found_in_part_and_across_turns_but_never_a_secret(viewer, ids):
    for q, match in {
        "하준": "하준",
        unicodedata.normalize("NFD", "대포 통장"): "대포통장",
        "습니다제주민": "습니다.\n제 주민",
    }.items():
        (hit,) = search(viewer, q)["calls"]["hits"]
        assert (hit["name"], hit["snippet"]["match"]) == ("scam", match)
    assert search(viewer, "하준")["personas"]["total"] == 1
    assert [hit["why"] for q in ("HON est", ids["honest"]) for hit in search(viewer, q)["calls"]["hits"]] == [
        "name"
    ] * 2
    for secret in ("900101-1234568", "1234568", "4821"):
        assert not any(group["total"] for group in search(viewer, secret).values() if isinstance(group, dict))
    for q in ("", "가", "%", '" OR *', "\0\0", "+", "+82", "004:", "²³④⑤", "٠١٢٣٤", "[0-9]*", "R" + "9" * 99):
        assert viewer.get("/search", params={"q": q}).status_code == 200, q
    assert search(viewer, "가")["too_short"]


def test_groups_are_paged_with_exact_counts(viewer, site, monkeypatch):
    monkeypatch.setattr(groups, "PAGE", 2)
    monkeypatch.setattr(groups, "FIRST_FEW", 1)
    with site.casefile.write() as db:
        cases.create(db, {"title": f"안전계좌 사건 {MARKUP}"})
    first = search(viewer, "안전계좌")
    assert (first["calls"]["total"], len(first["calls"]["hits"]), first["cases"]["total"]) == (3, 1, 1)
    pages = [search(viewer, "안전계좌", group="calls", page=page)["calls"] for page in (1, 99)]
    assert [hit["name"] for page in pages for hit in page["hits"]] == [FORMULA, MARKUP, "scam"]
    page = viewer.get("/search", params={"q": "안전계좌"}).text
    assert "See all 3" in page and "<img src=x" not in page
    assert search(viewer, "7788")["calls"]["total"] == 1
    monkeypatch.setattr(groups, "MOST_FOLLOWED", 0)
    broad = search(viewer, "7788")
    assert (broad["too_broad"], broad["identifiers"]["total"], broad["calls"]["total"]) == (True, 1, 0)
    assert "So many numbers" in viewer.get("/search?q=7788").text


def test_an_undone_call_is_found_no_more(viewer, site):
    assert search(viewer, "잠긴 파일")["calls"]["total"] == 1
    with site.casefile.read() as db:
        (number,) = db.execute("SELECT max(id) FROM imports").fetchone()
    site.desk.workspace.undo(number)
    assert [search(viewer, q)["calls"]["total"] for q in ("잠긴 파일", "안전계좌")] == [0, 3]


def test_filters_orders_and_a_verdict_that_draws_a_ring(investigator, site, ids):
    (raised,) = investigator.get("/api/calls?status=raised").json()["calls"]
    assert raised["name"] == "honest" and "000210987654" in raised["review_reason"] and not raised["ring"]
    for address in ("/?status=raised", f"/calls/{ids['honest']}"):
        assert "The same account" in investigator.get(address).text
    assert names(investigator, until="2026-03-01") == ["scam"] and names(
        investigator, since="2026-03-02"
    ) == ["honest"]
    assert names(investigator, sort="at")[:2] == names(investigator, sort="-at")[1::-1] == ["scam", "honest"]
    assert names(investigator, sort="name") == sorted(ids) == names(investigator, sort="-name")[::-1]
    assert "short" in names(investigator, sort="score")[-2:] and "scam" in names(
        investigator, scam_type="authority"
    )

    for verdict, assignee in (("refuted", "박관리"), ("confirmed", "김수사")):
        investigator.post(f"/api/calls/{ids['honest']}/verdicts", json={"verdict": verdict, "note": "확인함"})
        investigator.post(f"/api/calls/{ids['honest']}/assignee", json={"assignee": assignee})
    assert names(investigator, verdict="confirmed", assignee="김수사") == ["honest"]
    assert names(investigator, verdict="refuted") == names(investigator, assignee="박관리") == []
    assert (
        {*names(investigator, verdict="-")} == {*names(investigator, assignee="-")} == ids.keys() - {"honest"}
    )
    row = site.desk.workspace.calls().row(by_predicate=pl.col("name") == "honest", named=True)
    assert (row["verdict"], row["note"], row["assignee"]) == ("confirmed", "확인함", "김수사")
    assert {"honest", "scam"} <= {*names(investigator, ring=row["ring"])} - {*names(investigator, ring="-")}
    assert names(investigator, ring="R999") == []
    assert [
        hit["ring"] for q in (row["ring"], "7654") for hit in search(investigator, q)["rings"]["hits"]
    ] == [row["ring"]] * 2

    site.desk.workspace.assign_call(ids["honest"], "")
    assert "honest" in names(investigator, assignee="-")
    with pytest.raises(ringtrace.RingtraceError, match="No call has the id"):
        site.desk.workspace.assign_call("nothing", "김수사")


def test_markup_cypher_and_formulas_stay_text(investigator, ids):
    one, other = ids[MARKUP], ids[FORMULA]
    investigator.post(f"/api/calls/{one}/verdicts", json={"verdict": "confirmed", "note": FORMULA + MARKUP})
    investigator.post(f"/api/calls/{one}/assignee", json={"assignee": MARKUP})
    parts = ("", f"/beside/{other}", "/original?reason=" + MARKUP, "?find=" + MARKUP)
    for address in (
        "/?status=all",
        f"/search?q={MARKUP}",
        f"/calls/{other}/similar",
        *(f"/calls/{one}{p}" for p in parts),
    ):
        page = investigator.get(address).text
        assert "<img src=x" not in page and MARKUP in unescape(re.sub("<[^>]*>", "", page)), address
    assert "=1+1 &amp; &#39;.csv" in investigator.get(f"/calls/{one}").text
    assert search(investigator, CYPHER)["calls"]["total"] == 2
    exported = investigator.get("/api/exports/calls", params=WHY | {"status": "all", "format": "csv"})
    cells = [cell for row in csv.reader(io.StringIO(exported.content.decode("utf-8-sig"))) for cell in row]
    assert sum(FORMULA in cell for cell in cells) == 2 and not any(cell.startswith("=") for cell in cells)


def test_a_call_shows_its_times_and_what_it_names(viewer, ids):
    call = viewer.get(f"/api/calls/{ids['scam']}").json()
    assert [turn["second"] for turn in call["turns"]] == [3, 9, 75, 90]
    assert all(fact["second"] == call["turns"][fact["turn"]]["second"] for fact in call["facts"])
    page = viewer.get(f"/calls/{ids['scam']}").text
    for shown in ('data-second="75.0"', "<time>1:15</time>", "/accounts/004:000210987654", "can be forged"):
        assert shown in page
    assert "1234568" not in page and "See the unmasked" not in page
    a, b = viewer.get(f"/api/calls/{ids[MARKUP]}/beside/{ids[FORMULA]}").json().values()
    assert [side["text"][span["start"] : span["end"]][-5:] for side in (a, b) for span in side["shared"]] == [
        "이체하세요"
    ] * 2
    assert viewer.get(f"/api/calls/{ids[MARKUP]}/similar").json()[0]["name"] == FORMULA


def test_an_original_is_one_calls_words_for_a_role_and_a_reason(investigator, viewer, site, ids):
    address = f"/api/calls/{ids['scam']}/original"
    assert [viewer.get(address, params=WHY).status_code, investigator.get(address).status_code] == [403, 422]
    original = investigator.get(address, params=WHY).json()
    assert original["text"] == SCAM and site.log("reveal")[-1]["reason"] == WHY["reason"]

    locked = f"/calls/{ids['locked']}/original"
    assert Missing.LOCKED in investigator.get(locked, params=WHY).text
    assert Missing.WRONG_PASSWORD in investigator.post(locked, params=WHY, data={"password": "no"}).text
    assert "4821입니다" in investigator.post(locked, params=WHY, data={"password": "open sesame"}).text
    assert "sesame" not in str(site.log())

    kept = imports.place(site.casefile.evidence, original["sha256"])
    kept.write_bytes(kept.read_bytes().replace(b"1234568", b"1234567"))
    assert investigator.get(address, params=WHY).json()["detail"] == Missing.ALTERED
    kept.unlink()
    assert investigator.get(address, params=WHY).json()["detail"] == Missing.GONE


def test_a_call_in_progress_scores_as_it_would_be_stored_and_leaves_no_trace(viewer, site, ids, other_model):
    before = (site.casefile.folder / "casefile.sqlite").read_bytes()
    for name in ("scam", "honest", "short"):
        live = viewer.post("/api/score", json={"text": CALLS[name]}).json()
        stored = viewer.get(f"/api/calls/{ids[name]}").json()
        assert live == {key: stored[key] for key in live}
    assert viewer.post("/api/score", json={"text": ""}).json()["status"] == "not scored"
    refused = viewer.post("/api/score", json={"text": "도하준" * 40_000})
    assert refused.status_code == 422 and "도하준" not in refused.text + str(site.log())
    assert (site.casefile.folder / "casefile.sqlite").read_bytes() == before

    with site.casefile.write() as db:
        scores.enforce(db, other_model)
    now = viewer.post("/api/score", json={"text": SCAM}).json()["model"]
    assert now == load_classifier(other_model).version != live["model"]
