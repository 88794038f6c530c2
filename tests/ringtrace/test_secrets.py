"""Invented secrets go in by every door, and come out nowhere but in the evidence folder."""

import re

import polars as pl
from fastapi.routing import iter_route_contexts

from ingest.hiding import hidden, hide
from ringtrace import Workspace
from ringtrace.worker.tasks import Worker
from tests.ingest.saving import as_csv, as_xlsx, as_zip
from tests.ringtrace.traces import among, in_answers, in_files
from tests.webui.site import Site
from webui.needs.jobs import Working

RESIDENT, CARD = "870614-2358174", "4716-3829-5047-1936"
SAID = [
    f"주민번호는 {RESIDENT} 입니다",
    f"카드번호 {CARD}",
    "비밀번호는 58273946 입니다",
    "인증번호 739158 불러 드릴게요",
    "비밀번호 tiger83qz",
    "인증번호는 육팔사구이칠 입니다",
]
EVERY = " / ".join(SAID)
SECRETS = ["2358174", "3829-5047", "38295047", "58273946", "739158", "tiger83qz", "육팔사구이칠"]
ACCOUNT = "3010123456781"  # which passes for a resident number, check digit and all
SCRIPT = "범인: 서울중앙지검 수사관입니다. 대포통장에 연루되셨으니 안전계좌 농협 {} 계좌로 이체하세요.\n"
CALL = SCRIPT.format(ACCOUNT) + "".join(f"피해자: {line}\n범인: 네 확인했습니다.\n" for line in SAID)
LABELLED = "범인: 여기에 적으세요.\n" + f"주민번호: {RESIDENT}\n비밀번호: 58273946\n인증번호: 739158\n" * 2
STATEMENT = [
    ["계좌번호", f"농협 {ACCOUNT}"],
    ["거래일시", "출금금액", "입금금액", "거래후잔액", "거래기록사항", "거래내용"],
    *([f"2026-03-0{n + 1} 10:00:00", 0, 1000, 1000 * (n + 1), line, line] for n, line in enumerate(SAID)),
    ["2026-03-08 10:00:00", 1000, 0, 5000, ACCOUNT, ""],
    [RESIDENT, 0, 1000, 1000, "", ""],
    ["2026-03-09 10:00:00", f"카드 {CARD}", 0, 1000, "", ""],
]
REPORT = dict(zip(("case_number", "victim", "holder", "method", "pretext"), SAID, strict=False))
REPORTS = [
    [
        "사건번호",
        "피해자",
        "예금주",
        "수법",
        "사칭기관",
        "피해일자",
        "금액",
        "입금계좌",
        "발신번호",
        "교부방법",
    ],
    [*REPORT.values(), "2026-03-01", 1000, f"농협 {ACCOUNT}", RESIDENT, SAID[2]],
]


def files(mark):
    return {
        f"홍길동_{RESIDENT}.txt": (CALL + mark).encode(),
        "labelled.txt": (LABELLED + mark).encode(),
        "calls.csv": as_csv(
            [["id", "text", "caller"], [f"{mark} {SAID[0]}", CALL, RESIDENT], [CARD, EVERY, ""]]
        ),
        f"{ACCOUNT}.xlsx": as_xlsx(**{RESIDENT: STATEMENT, "신고": REPORTS}),
        f"{CARD}.zip": as_zip({f"{SAID[2]}/{SAID[3]}.txt": CALL, f"{RESIDENT}.pdf": "", f".{RESIDENT}": ""}),
        f"unknown {RESIDENT}.csv": as_csv([["가", SAID[2], "다"], *[[EVERY, RESIDENT, "2026-01-01"]] * 3]),
    }


def test_no_secret_gets_past_the_evidence_folder(store, run, tmp_path, monkeypatch, capfd):
    def outside():
        return in_files(SECRETS, folder, but=folder / "evidence")

    folder = tmp_path / "workspace"
    (given := tmp_path / "given").mkdir()
    for name, content in files("첫째").items():
        (given / name).write_bytes(content)
    lines = (
        ("ingest", given, tmp_path / f"{RESIDENT}.csv"),
        ("trace", SAID[0]),
        ("query", f"MATCH (c:Call) WHERE c.name = '{EVERY}' RETURN c.nothing("),
    )
    statuses, outputs, messages = zip(*(run("--workspace", folder, *line) for line in lines), strict=True)
    assert statuses == (1, 1, 1)
    assert "Refused" in messages[0] and "Error" in messages[1] and "Error" in messages[2]
    assert set().union(*in_files(SECRETS, folder).values()) >= set(SECRETS) - {"38295047"}

    with Workspace(folder) as workspace, Site(folder) as site:
        call, link = workspace.calls()["id"][0], workspace.links()["link"][0]
        workspace.record_verdict(call, "confirmed", note=EVERY)
        workspace.decide(link, "accepted", note=EVERY)
        admin, foreman = site.client("admin"), site.desk.provide(Working)
        # The jobs wait, so that the uploads are seen staged, and are then done in this process.
        monkeypatch.setattr(foreman, "queue", lambda *job: foreman.jobs.queue(*job[:5]))
        typed = {"date": "2026-03-02", "amount": "1000"}
        answers = [
            admin.post("/api/imports", files=[("files", file) for file in files("둘째").items()]),
            admin.post("/api/imports/transcript", json={"name": SAID[0], "text": CALL + "셋째"}),
            admin.post("/api/imports/report", json=REPORT | typed),
            admin.post(f"/api/calls/{call}/verdicts", json={"verdict": "refuted", "note": EVERY}),
            admin.post(f"/calls/{call}/verdicts", data={"verdict": "confirmed", "note": EVERY}),
            admin.post("/api/transfers/0/verdict", json={"verdict": "confirmed", "note": EVERY}),
            admin.post("/transfers/0/verdict", data={"verdict": "refuted", "note": EVERY}),
            admin.post("/api/links/decisions", json={"links": [link], "decision": "rejected", "note": EVERY}),
            admin.post(
                "/api/freezes", json={"accounts": [f"011:{ACCOUNT}"], "status": "requested", "note": EVERY}
            ),
            admin.post("/api/cases", json={"title": EVERY}),
            admin.post("/api/cases/1/notes", json={"text": EVERY}),
            admin.post("/api/queries", json={"cypher": f"RETURN size('{EVERY}') AS n"}),
            admin.post("/api/score", json={"text": CALL}),
        ]
        assert [answer.text for answer in answers if answer.status_code >= 400] == []
        assert admin.get("/api/search", params={"q": EVERY}).status_code == 200
        assert outside() == {}
        with Worker(folder) as worker:
            for job in foreman.jobs.pending():
                worker.answer(job.id)
                assert foreman.jobs.get(job.id).state == "done"
        for route in iter_route_contexts(site.app.routes):
            if "/exports/" in route.path and "GET" in route.methods:
                answers.append(admin.get(re.sub(r"\{.*?\}", "2", route.path), params={"reason": EVERY}))
        assert sum("content-disposition" in answer.headers for answer in answers) > 8
        assert [answer.url.path for answer in answers if among(SECRETS, [answer.content])] == []
        assert in_answers(SECRETS, workspace) == outside() == {}

        assert set(workspace.identifiers().filter(kind="account")["account"]) == {f"011:{ACCOUNT}"}
        assert ACCOUNT in workspace.transfers().filter(from_account=f"011:{ACCOUNT}")["counterparty"].item()
        assert workspace.imports()["path"].str.contains(f"{ACCOUNT}.xlsx").sum() == 2
    assert among(SECRETS, map(str.encode, [*outputs, *messages, *capfd.readouterr()])) == set()


def test_a_note_keeps_its_spacing_and_its_accounts():
    assert hidden(ACCOUNT) == "*" * 13 and hidden(ACCOUNT, frozenset([ACCOUNT])) == ACCOUNT
    kept = ["농협 301-0123-4567-81 계좌", f"입금 계좌 {ACCOUNT}", "통화 녹음 01073915286_260314_140501", None]
    notes = pl.Series([f"확인\r\n\t주민번호  {RESIDENT}", "비번 ５８２７", *kept])
    assert hide(notes).to_list() == ["확인\r\n\t주민번호  ******-*******", "비번 ****", *kept]
