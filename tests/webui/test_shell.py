"""What every route is given: limits, exports, errors, the log and formats."""

import codecs
import io
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import quote

import polars as pl
import pytest
from fastapi import Body, Request, UploadFile

from casefile import audit
from ringtrace.access_log import log_access
from tests.webui.site import NAMES
from webui import formats
from webui.access import gate
from webui.access.limits import LARGEST_BODY, largest_body
from webui.access.log import note
from webui.access.roles import Investigator, Viewer, reads_only
from webui.exports import Export, download
from webui.language import speaking
from webui.pipeline import OpenCasefile

TABLE = pl.DataFrame({"=머리글": ["=1+1", "김철수"]}, {"=머리글": pl.Categorical})


@pytest.fixture
def site(empty_site):
    @empty_site.app.post("/api/trial/query")
    @reads_only
    def query(request: Request, person: Viewer, given: Annotated[Any, Body()]):
        note(request, "query", given=given)

    @empty_site.app.post("/api/trial/upload")
    @largest_body(3 * LARGEST_BODY)
    def upload(person: Investigator, casefile: OpenCasefile, file: UploadFile):
        with casefile.write() as db:
            audit.log(db, "upload", {})
        return file.size

    @empty_site.app.get("/api/trial/export")
    def export(permit: Export):
        return download({"가/나": TABLE, "가:나": TABLE.clear()}, '피해자 "목록"\r\n', permit)

    @empty_site.app.get("/trial/broken")
    def broken(person: Viewer):
        raise ZeroDivisionError("a secret of the server's")

    return empty_site


def test_bodies_are_bounded_unless_a_route_says_otherwise(investigator, viewer):
    large = b"1" * 2 * LARGEST_BODY
    assert investigator.post("/api/trial/query", content=large).status_code == 413
    assert investigator.post("/api/trial/query", content=iter([large])).status_code == 413
    assert investigator.post("/api/trial/upload", files={"file": large}).json() == len(large)
    assert investigator.post("/api/trial/upload", files={"file": large * 2}).status_code == 413
    assert viewer.post("/api/trial/upload", files={"file": large * 2}).status_code == 403


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("[" * 32 + "]" * 32, 200),
        ("[" * 33 + "]" * 33, 413),
        ("[" * 900_000, 413),
        (json.dumps('"[' * 99), 200),
    ],
    ids=["deep", "too deep", "endless", "in a string"],
)
def test_json_nests_only_so_deep(viewer, text, status):
    headers = {"content-type": "application/json"}
    assert viewer.post("/api/trial/query", content=text, headers=headers).status_code == status


def test_a_flood_slows_only_its_sender(site, monkeypatch):
    monkeypatch.setattr(gate, "MOST_REQUESTS", 3)
    monkeypatch.setattr(gate, "RATE_SECONDS", 3600)
    viewer = site.client("viewer")
    assert [viewer.get("/api/me").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert site.client("admin").get("/api/me").status_code == 200


def test_an_export_needs_a_role_and_a_reason_and_is_logged(site, viewer, investigator):
    assert viewer.get("/api/trial/export?reason=궁금해서").status_code == 403
    assert investigator.get("/api/trial/export?reason=+").status_code == 422
    lured = investigator.get("/api/trial/export?reason=미끼", headers={"sec-fetch-site": "cross-site"})
    assert lured.status_code == 403
    response = investigator.get("/api/trial/export?reason=영장 신청&format=csv")
    assert response.content == codecs.BOM_UTF8 + "'=머리글\n'=1+1\n김철수\n".encode()
    assert response.headers["content-disposition"].endswith(quote("피해자 _목록___.csv"))
    (entry,) = site.log("export")
    assert (entry["author"], entry["reason"], entry["rows"]) == (NAMES["investigator"], "영장 신청", 2)
    assert [entry["author"] for entry in site.log("denied")] == [NAMES["viewer"]]
    book = pl.read_excel(io.BytesIO(investigator.get("/api/trial/export?reason=송치").content), sheet_id=1)
    assert book.to_dict(as_series=False) == {"=머리글": ["=1+1", "김철수"]}


def test_searches_and_queries_are_logged_without_their_secrets(site, viewer):
    viewer.get("/api/me?q=900101-1234567")
    viewer.post(
        "/api/trial/query", json={"cypher": "RETURN '카드번호 4000 0000 0000 0002'", "password": 8264}
    )
    log_access(site.casefile.folder, "query", cypher="RETURN '비밀번호 8264', '010-0000-1234'")
    assert [entry["action"] for entry in site.log()[-3:]] == ["search", "query", "query"]
    logged = str(site.log())
    assert "010-0000-1234" in logged and not any(secret in logged for secret in ("1234567", "0002", "8264"))


def test_a_change_is_in_both_logs_under_the_web_users_name(site, investigator, admin):
    investigator.post("/api/trial/upload", files={"file": b"1"})
    for log, action in (("access", "change"), ("changes", "upload")):
        (entry,) = admin.get("/api/audit", params={"log": log, "author": NAMES["investigator"]}).json()[
            "entries"
        ]
        assert entry["action"] == action


def test_the_log_is_filtered_by_text_and_korean_day(site, admin, monkeypatch):
    monkeypatch.setattr(audit, "now", lambda: "2001-03-01T15:00:00+00:00")
    admin.get("/api/me?q=안전계좌")
    monkeypatch.undo()
    for asked, total in (("until=2001-03-01", 0), ("since=2001-03-02&until=2001-03-02", 1), ("text=안전", 1)):
        assert admin.get(f"/api/audit?{asked}").json()["total"] == total


def test_nothing_is_shown_that_cannot_be_logged(site, viewer):
    with site.access.write() as db:
        db.execute("ALTER TABLE audit RENAME TO elsewhere")
    response = viewer.get("/api/me")
    assert response.status_code == 503 and NAMES["viewer"] not in response.text


@pytest.mark.parametrize(
    ("sql", "fault"),
    [
        ("SELECT 1", None),
        ("UPDATE audit SET author = 'another', at = 'x', detail = '[' WHERE id = 2", audit.Fault.ALTERED),
        ("DELETE FROM audit WHERE id = 1", audit.Fault.REMOVED),
        ("DELETE FROM audit WHERE id > 2", audit.Fault.CUT),
        ("DELETE FROM audit WHERE id > 2; UPDATE sqlite_sequence SET seq = 2", audit.Fault.SEAL_ABSENT),
    ],
)
def test_tampering_shows(site, admin, sql, fault):
    seal = admin.get("/api/audit/chain").json()["seal"]
    with closing(sqlite3.connect(site.access.path)) as db:
        db.executescript(f"DROP TRIGGER audit_is_never_changed; DROP TRIGGER audit_is_never_cut; {sql}")
    assert admin.get("/api/audit/chain", params={"seal": seal}).json()["fault"] == fault
    assert admin.get("/audit").status_code == 200


def test_mistakes_are_explained_as_a_page_or_as_json(site, viewer):
    assert "아무것도 없습니다" in viewer.get("/absent", headers={"accept-language": "ja,ko-KR;q=0.9"}).text
    assert viewer.get("/api/absent").json() == {"detail": "Not Found"}
    assert viewer.get("/users", headers={"hx-request": "true"}).json()["detail"].endswith("admin.")
    assert site.casefile.folder.name + "<" not in site.client(None).get("/absent").text
    broken = site.client("viewer", raise_server_exceptions=False).get("/trial/broken")
    assert broken.status_code == 500 and "fault of its own" in broken.text and "secret" not in broken.text


def test_what_sqlite_cannot_store_is_the_requests_fault(site, viewer):
    @site.app.get("/api/trial/{number}")
    def find(person: Viewer, casefile: OpenCasefile, number: int):
        with casefile.read() as db:
            db.execute("SELECT ?", (number,))

    assert viewer.get(f"/api/trial/{10**30}").status_code == 422
    half = {"content": b'{"label": "\\ud800"}', "headers": {"content-type": "application/json"}}
    assert viewer.post("/profile/tokens", **half).status_code == 422


def test_values_are_written_as_each_language_writes_them():
    amounts = (123_400_000, 99_999_999, -5_000)
    assert [formats.won_short(amount) for amount in amounts] == ["₩123.4M", "₩100.0M", "−₩5,000"]
    with speaking("ko"):
        assert [formats.won_short(amount) for amount in amounts] == ["1억 2,340만 원", "1억 원", "−5,000원"]
    assert [formats.account(written) for written in ("088:123", "123", None)] == ["신한은행 123", "123", "—"]
    moments = (datetime(2026, 3, 1, 15, tzinfo=UTC), "2026-03-01T15:00:00+00:00", "2026-03-02T00:00:00")
    assert {formats.time(moment) for moment in moments} == {"2026-03-02 00:00"}
