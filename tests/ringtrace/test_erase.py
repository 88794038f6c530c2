"""Erasing, on invented calls. Each test searches the bytes of the whole workspace."""

import hashlib
import json
import shutil
import sqlite3
from datetime import date
from unicodedata import normalize

import polars as pl
import pytest
from typer.testing import CliRunner

from casefile import audit, case_items, cases, erasures, freezes, imports, queries, transfer_verdicts
from casefile.access import Access
from casefile.connections import snapshot
from casefile.erased import PasswordNeeded
from casefile.folder import Casefile
from ingest.readers.kept import _locked_zip
from records.errors import RingtraceError
from ringtrace import Workspace
from ringtrace.access_log import log_access
from ringtrace.cli import app
from ringtrace.erasure import leftovers
from ringtrace.workspace import DEMO_CALLS
from tests.ingest.saving import as_csv, as_zip
from tests.ringtrace.traces import in_answers, in_files
from tests.webui.site import Site

NAME, PHRASE, PHONE, NOTE = "탁보람통화", "보라색기린자전거", "01073915286", "초록빛고래"
WORDS = [NAME, PHRASE, PHONE, NOTE]
SCRIPT = (
    "서울중앙지검 수사관입니다. 본인 명의로 대포통장이 개설되어 범죄에 연루되셨습니다. {} "
    "아무에게도 말하지 마시고 안전계좌인 국민은행 481-52-637914 계좌로 지금 바로 이체하세요."
)
ROWS = [
    ["id", "text", "caller"],
    ["first", SCRIPT.format("녹취를 시작하겠습니다."), ""],
    [NAME, SCRIPT.format(f"{PHRASE} 계좌를 동결합니다."), PHONE],
    ["last", "엄마 오늘 저녁은 집에서 먹을게요. 가는 길에 두부랑 파를 사 갈게요.", ""],
]


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else as_csv(content))
    return path


def entry(workspace):
    with Casefile(workspace.path).read() as db:
        sql = "SELECT detail FROM audit WHERE action = 'erase' ORDER BY id DESC"
        return json.loads(db.execute(sql).fetchone()[0])


def gone(workspace, words=WORDS):
    assert in_files(words, workspace.path) == {}
    assert workspace.check().rows() == []
    assert in_answers(words, workspace) == {}


def test_a_call_goes_from_every_store_and_stays_gone(store, workspace, tmp_path):
    table = write(tmp_path / "calls.csv", ROWS)
    workspace.ingest([table, DEMO_CALLS])
    casefile, call = Casefile(workspace.path), workspace.calls().filter(name=NAME)["id"].item()
    workspace.record_verdict(call, "confirmed", note=NOTE)
    links = workspace.links().filter(pl.any_horizontal(pl.col(pl.String) == NAME))
    workspace.decide(links["link"][0], "accepted", note=NOTE)
    for typed in (PHRASE, "010-7391-5286", "다른검색어"):
        log_access(workspace.path, "search", asked={"q": typed})
    log_access(workspace.path, "query", cypher=f"MATCH (c:Call {{name: '{NAME}'}}) RETURN c")
    with Access(workspace.path).read() as db:
        seal = audit.verify(db).seal
    casefile.backups.mkdir(mode=0o700)
    snapshot(workspace.path / "casefile.sqlite", casefile.backups / "format-1.sqlite")
    imports.keep(casefile.evidence, table, PHRASE.encode())  # as a killed import leaves it
    assert set().union(*in_files(WORDS, workspace.path).values()) == set(WORDS)

    foreseen = workspace.erase(NAME, dry_run=True)
    assert (foreseen.calls, foreseen.work) == ({call: NAME}, {"verdicts": 1, "decisions": 1})
    before = workspace.calls().filter(pl.col("name") != NAME).select("id", "score")
    (redaction,) = workspace.erase(NAME, reason="법원 명령").redactions
    gone(workspace, [*WORDS, "7391-5286"])
    assert in_files(["다른검색어"], workspace.path)
    assert workspace.calls().select("id", "score").equals(before)

    copy = imports.place(casefile.evidence, redaction.after).read_bytes()
    assert copy == as_csv([*ROWS[:2], [""], ROWS[3]])
    hashes = [hashlib.sha256(content).hexdigest() for content in (table.read_bytes(), copy)]
    assert entry(workspace)["redacted"] == [{"before": hashes[0], "after": hashes[1], "rows": [3]}]
    assert (entry(workspace)["reason"], entry(workspace)["struck"]) == ("법원 명령", 3)
    with Access(workspace.path).write() as db:
        assert audit.verify(db, seal).fault is None
        db.execute("DROP TRIGGER audit_is_never_changed")
        db.execute("UPDATE audit SET author = 'another' WHERE id = 1")
        assert audit.verify(db).fault == audit.Fault.ALTERED
        db.rollback()

    workspace.rescore()
    workspace.undo(workspace.imports()["import"][-1])
    workspace.rebuild()
    gone(workspace)


def test_an_import_goes_with_its_money_its_name_and_peoples_work(store, workspace, tmp_path):
    header = ["일시", "출금계좌", "입금계좌", "금액", "받는분"]
    shared = ["2026-03-01 10:00:01", "국민 700-11-22233", "신한 700-44-55566", 1000, ""]
    own = ["2026-03-02 10:00:02", "국민 700-11-22233", "신한 918-27-364555", 2000, "탁보람"]
    members = {
        f"{NAME}.txt": SCRIPT.format(PHRASE),
        "other.txt": ROWS[3][1],
        "탁보람.csv": as_csv([header, shared, own]),
    }
    workspace.ingest(
        [write(tmp_path / "case.zip", as_zip(members)), write(tmp_path / "b.csv", [header, shared])]
    )
    with Casefile(workspace.path).write() as db:
        transfer_verdicts.record(
            db, workspace.transfers().filter(amount=2000)["transfer"].item(), "confirmed", NOTE, ""
        )
        freezes.record(db, "088:91827364555", next(iter(freezes.Freeze)), date(2026, 3, 3), NOTE, "")
    number = workspace.imports().filter(pl.col("path").str.ends_with("탁보람.csv"))["import"].item()

    done = workspace.erase(NAME, imports=number)
    assert (len(done.imports), done.transfers, done.transfers_kept, done.redactions) == (2, 1, 1, [])
    gone(workspace, ["탁보람", PHRASE, NOTE, "91827364555", "918-27-364555"])
    assert (workspace.calls()["name"].to_list(), workspace.transfers()["amount"].to_list()) == (
        ["other"],
        [1000],
    )
    with pytest.raises(RingtraceError, match="no import"):
        workspace.erase(imports=number)


def test_the_people_that_it_names_are_blanked_however_common_or_rare(workspace, tmp_path):
    people = ["김철수", "표진묵", "박말숙", "남궁재하", "봉순례"]
    said = (
        "서울중앙지검 {} 수사관입니다. {} 검사님께 넘깁니다. {} 씨 맞으시죠? {} 씨와 {} 님은 공범입니다. "
        "하지만 본인 통장이고 예금주 본인이십니다."
    )
    rows = [["id", "text"], ["first", said.format(*people)], ["second", "택배입니다. 문 앞에 두고 갑니다."]]
    workspace.ingest(write(tmp_path / "calls.csv", rows))
    note = "{}, {} 검사, {}, {}, {}. 하지만 예금주는 모름"
    workspace.record_verdict(workspace.calls()["id"][1], "refuted", note=note.format(*people))
    assert sorted(workspace.erase("first").blanked) == sorted(people)
    assert workspace.calls()["note"].item() == note.format(*["(erased)"] * len(people))


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("다른 피해자는 딸 수술비로 모아둔 돈이라 못 보내요 라고 함", "다른 피해자는 (erased) 라고 함"),
        ("딸수술비로, 모아 둔\n돈이라 못 보내요!", "(erased)!"),
        (normalize("NFD", "메모: 딸 수술비로 모아 둔 돈이라 못 보내요"), "메모: (erased)"),
        ("“딸 수술비로” 라는 말과 '수술비' 언급", "“(erased)” 라는 말과 '수술비' 언급"),
        ("딸 수술비로 모은 돈이라고 함", None),
        ("통역: that money is for my daughter's surgery", "통역: (erased)"),
        ("It was for my daughter, she said", None),
        ('"본인 명의로 대포통장이 개설되어 범죄에 연루되셨습니다"는 두 통화에 다 나옴', None),
        ("범죄에 연루되셨습니다. 딸 수술비로 모아 둔 돈. 481-52-637914", "(erased). 481-52-637914"),
    ],
)
def test_a_quotation_is_blanked_unless_another_call_says_it_too(workspace, tmp_path, typed, left):
    own = "딸 수술비로 모아 둔 돈이라 못 보내요. That money is for my daughter's surgery."
    rows = [ROWS[0], ROWS[1], ["second", SCRIPT.format(own), ""]]
    workspace.ingest(write(tmp_path / "calls.csv", rows))
    workspace.record_verdict(workspace.calls()["id"][0], "confirmed", note=typed)
    stored, foreseen = workspace.calls()["note"][0], workspace.erase("second", dry_run=True).blanked
    assert workspace.erase("second").blanked == foreseen
    assert [one in normalize("NFC", typed) for one in foreseen] == ([True] if left else [])
    assert workspace.calls()["note"].item() == (left or stored)
    assert in_files(["돈이라 못 보내요"], workspace.path) == {}


@pytest.mark.parametrize("minimal", [False, True])
def test_its_names_and_numbers_are_blanked_in_the_work_that_stays(workspace, tmp_path, minimal):
    rows = [ROWS[0], ROWS[1], ["call-0314", SCRIPT.format("석다온 씨 되시죠."), PHONE]]
    header = ["일시", "출금계좌", "입금계좌", "금액", "받는분"]
    paid = [
        write(tmp_path / name, [header, ["2026-03-02 10:00:02", "국민 700-11-22233", account, 2000, payee]])
        for name, account, payee in (
            ("a.csv", "신한 918-27-364555", "탁보람"),
            ("b.csv", "700-44-55566", "월세"),
        )
    ]
    workspace.ingest([write(tmp_path / "calls.csv", rows), *paid], minimal=minimal)
    # A minimal workspace never held the name that was only spoken.
    erased = ["010-7391-5286", "918-27-364555", "탁보람", "call-0314", *([] if minimal else ["석다온"])]
    typed = f"{'와 '.join(erased)} 건. 월세는 481-52-637914, 700-11-22233으로."
    left = f"{'와 '.join(['(erased)'] * len(erased))} 건. 월세는 481-52-637914, 700-11-22233으로."
    casefile, transfers = Casefile(workspace.path), workspace.transfers().sort("transfer")
    account = transfers["to_account"][0]
    workspace.record_verdict(workspace.calls()["id"][0], "confirmed", note=typed)
    with casefile.write() as db:
        transfer_verdicts.record(db, transfers["transfer"][1], "confirmed", typed)
        freezes.record(db, transfers["from_account"][0], "requested", date(2026, 3, 3), typed)
        case = cases.create(db, {"title": typed, "summary": typed})
        case_items.add_note(db, case, typed, None)
        case_items.add_view(
            db, case, "그림", f"/explore?from={account}&q=%ED%83%81%EB%B3%B4%EB%9E%8C", b"png"
        )
        case_items.put(db, case, [(case_items.ItemKind.ACCOUNT, account)], True)
    with Access(workspace.path).write() as db:
        for name in ("first", *([] if minimal else ["call-0314"])):
            queries.keep(db, "", {"cypher": f"MATCH (c:Call {{name: '{name}'}}) RETURN c"}, 1)

    number = workspace.imports()["import"][1]
    foreseen = workspace.erase("call-0314", imports=number, dry_run=True)
    assert {PHONE, "91827364555", "탁보람", "call-0314"} <= set(foreseen.blanked)
    assert foreseen.not_blanked[:2] == ["48152637914", "7001122233"]
    asked = ["erase", "call-0314", "--import", str(number), "--workspace", str(workspace.path)]
    said = CliRunner().invoke(app, asked).stderr
    assert f"cases that stay: {PHONE}" in said and "other evidence has them: 48152637914" in said
    assert workspace.erase("call-0314", imports=number).blanked == foreseen.blanked
    gone(workspace, [*erased, account])
    assert (workspace.calls()["note"].item(), workspace.transfers()["note"].item()) == (left, left)
    with casefile.write() as db:
        assert cases.get(db, case).title == case_items.notes(db, case)[1].text == left
        assert db.execute("SELECT note FROM freezes").fetchall() == [(left,)]
        view = case_items.views(db, case)[1]
        assert (view.url, view.pictured) == ("/explore?from=088%3A%28erased%29&q=%28erased%29", False)
        with pytest.raises(sqlite3.IntegrityError, match="never changed"):
            db.execute("UPDATE verdicts SET note = ''")
    with Site(workspace.path) as site:
        assert "undone or erased" in site.client().get(f"/cases/{case}?tab=history").text
    with Access(workspace.path).read() as db:
        assert ["first" in one["cypher"] for one in queries.recent(db, "")] == [True]


def test_the_same_bytes_under_another_name_go_too_and_a_file_can_be_redacted_again(workspace, tmp_path):
    table = write(tmp_path / "one.csv", [row[1:2] for row in ROWS])
    workspace.ingest([table, shutil.copy(table, tmp_path / "two.csv")])
    assert sorted(workspace.erase("one-3").calls.values()) == ["one-3", "two-3"]
    workspace.ingest(table)
    workspace.erase("one-3")
    for name in ("one-2", "one-4"):
        workspace.erase(name)
    gone(workspace, [PHRASE, "두부랑"])
    assert not [path for path in (workspace.path / "evidence").rglob("*") if path.is_file()]


@pytest.mark.parametrize("step", ["purge_graph", "_rewrite"])
def test_the_next_run_finishes_an_erasure_that_was_cut_short(workspace, tmp_path, monkeypatch, step):
    workspace.ingest(write(tmp_path / "calls.csv", ROWS))

    def killed(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(leftovers, step, killed)
        workspace.erase(NAME)
    assert "cut short" in workspace.check()["problem"][0]
    assert workspace.calls().height == 2
    gone(workspace)


def test_the_store_that_was_left_loses_it_too(empty_neo4j, use_store, tmp_path):
    def opened(address):
        use_store(address)
        return Workspace(tmp_path / "workspace")

    with opened(None) as workspace:
        workspace.ingest(write(tmp_path / "calls.csv", ROWS))
    with opened(empty_neo4j) as workspace:
        workspace.erase(NAME)
        gone(workspace)
    with opened(None) as workspace:
        workspace.erase("last")
    with opened(empty_neo4j) as workspace:
        assert in_answers(["last"], workspace) == {}


def test_the_command_asks_first_and_a_locked_table_needs_its_password(workspace, tmp_path, monkeypatch):
    workspace.ingest(
        write(tmp_path / "case.zip", _locked_zip("calls.csv", as_csv(ROWS), "열려라")), password="열려라"
    )
    command = ["erase", NAME, "--workspace", str(workspace.path)]
    asked = CliRunner().invoke(app, command)
    assert NAME in asked.stderr and "row 3" in asked.stderr and "Nothing was erased" in str(asked.exception)
    assert "RINGTRACE_PASSWORD" in str(CliRunner().invoke(app, [*command, "--yes"]).exception)
    with pytest.raises(PasswordNeeded, match="wrong"):
        workspace.erase(NAME, password="닫혀라")
    assert workspace.calls().height == 3
    monkeypatch.setenv("RINGTRACE_PASSWORD", "열려라")
    assert CliRunner().invoke(app, [*command, "--yes"]).exit_code == 0
    gone(workspace, [*WORDS, "열려라"])


def test_only_an_admin_with_a_reason_erases_from_the_pages(workspace, tmp_path):
    workspace.ingest(
        write(tmp_path / "case.zip", _locked_zip("calls.csv", as_csv(ROWS), "열려라")), password="열려라"
    )
    call = workspace.calls().filter(name=NAME)["id"].item()
    with Site(workspace.path) as site:
        admin, investigator, asked = (
            site.client("admin"),
            site.client(),
            {"calls": [call], "reason": "법원 명령"},
        )
        assert investigator.get("/search", params={"q": PHRASE}).status_code == 200
        assert "/erase?" in admin.get(f"/calls/{call}").text
        assert "/erase?" not in investigator.get(f"/calls/{call}").text
        assert NAME in admin.get("/erase", params={"calls": call}).text
        assert investigator.post("/api/erasures", json=asked).status_code == 403
        assert admin.post("/api/erasures", json={"calls": [call]}).status_code == 422
        locked = admin.post("/erase", data=asked)
        assert locked.status_code == 423 and 'type="password"' in locked.text
        assert admin.post("/erase", data=asked | {"password": "열려라"}).status_code == 200
        assert admin.post("/api/erasures", json=asked).status_code == 404
        assert in_files([*WORDS, "열려라"], workspace.path) == {}
        assert [(one["author"], one["reason"]) for one in site.log("erase")] == [("박관리", "법원 명령")]
        with site.casefile.read() as db:
            assert not erasures.unfinished(db)
