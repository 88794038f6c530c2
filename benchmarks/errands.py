"""The requests that change something. Each is made once, in an order in which all can succeed."""

import io
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
import pyzipper

from benchmarks.jobs import CYPHER
from benchmarks.scratch import UNKNOWN_COLUMNS, UNKNOWN_TABLE, write_new_evidence
from benchmarks.visits import finished, picture
from webui.access.visit import Visit

REASON = {"reason": "benchmark"}

# Times a request under a name, and gives its response if it succeeded.
Timer = Callable[[str, httpx.Client, httpx.Request], httpx.Response | None]


class Errands:
    """`ids` fill the paths. A request whose path lacks one is passed over, and so is listed as not timed."""

    def __init__(self, client: httpx.Client, timer: Timer, ids: dict[str, list], folder: Path) -> None:
        self._client, self._timer, self._folder = client, timer, folder
        self._ids = {kind: values[0] for kind, values in ids.items()}
        self._calls = ids.get("call", [])

    def run(self) -> None:
        for errands in (
            self._judging,
            self._cases,
            self._exports,
            self._imports,
            self._erasing,
            self._people,
        ):
            errands()

    def _send(self, name: str, client: httpx.Client | None = None, **request: Any) -> Any:
        """Its JSON, or else an empty dict."""
        (method, path), client = name.split(), client or self._client
        try:
            filled = path.format(**self._ids)
        except KeyError:
            return {}
        response = self._timer(name, client, client.build_request(method, filled, **request))
        is_json = response and response.content and "json" in response.headers.get("content-type", "")
        return response.json() if is_json else {}

    def _judging(self) -> None:
        verdict, nobody = {"verdict": "inconclusive"}, {"assignee": ""}
        self._send("POST /calls/{call}/verdicts", data=verdict)
        self._send("POST /transfers/{transfer}/verdict", data=verdict)
        for path in ("/calls/{call}/assignee", "/transfers/{transfer}/assignee"):
            self._send(f"POST /api{path}", json=nobody)
            self._send(f"POST {path}", data=nobody)
        if account := self._ids.get("account"):
            self._send("POST /api/freezes", json={"accounts": [account], "status": "requested"})
            self._send("POST /freezes", data={"accounts": [account], "status": "frozen"})
        if link := self._ids.get("link"):
            self._send("POST /api/links/decisions", json={"links": [link], "decision": "accepted"})

    def _cases(self) -> None:
        made = self._send("POST /api/cases", json={"title": "Invented", "ring": self._ids.get("ring")})
        self._ids["case"] = made.get("id", self._ids["case"])
        self._send("POST /api/cases/{case}/rings/{ring}", json={"answer": "keep"})
        view = {"title": "Invented", "url": "/explore", "image": f"data:image/png;base64,{picture()}"}
        self._send("POST /api/cases/{case}/views", json=view)
        if note := self._send("POST /api/cases/{case}/notes", json={"text": "Invented"}):
            self._ids["note"] = note["id"]
        if "transfer" in self._ids:
            self._ids["subject"] = self._ids["transfer"]
            for path in ("items", "removals"):
                items = {"kind": "transfer", "items": [str(self._ids["transfer"])]}
                self._send(f"POST /api/cases/{{case}}/{path}", json=items)
        for path, field in (("", "summary"), ("/notes/{note}", "note"), ("/offences/{subject}", "place")):
            revision = self._client.get(f"/api/cases/{self._ids['case']}").json()["case"]["revision"]
            self._send(f"PATCH /api/cases/{{case}}{path}", json={"revision": revision, field: "Changed"})

    def _exports(self) -> None:
        csv, nodes = REASON | {"format": "csv"}, {"nodes": [f"Call:{call}" for call in self._calls[:20]]}
        self._send("POST /api/exports/query", params=csv, json={"cypher": CYPHER})
        if self._calls:
            self._send("POST /api/exports/graph", params=REASON | {"format": "xlsx"}, json=nodes)
            self._send("POST /api/exports/graph-picture", params=REASON, json=nodes | {"image": picture()})
        self._send("POST /api/calls/{call}/original", params=REASON, json={"password": ""})
        self._send("POST /calls/{call}/original", params=REASON, data={"password": ""})

    def _imports(self) -> None:
        files = {path.name: path.read_bytes() for path in write_new_evidence(self._folder, 999).iterdir()}
        files |= {
            "unknown.csv": UNKNOWN_TABLE.encode(),
            "unwanted.csv": b"x,y\n1,2\n",
            "locked.zip": _locked(),
        }
        upload = self._send("POST /api/imports", files=[("files", file) for file in files.items()])
        pasted = {"name": "cancelled", "text": self._ids["text"]}
        if waiting := self._send("POST /api/imports/transcript", json=pasted):
            self._ids["job"] = waiting["id"]
            self._send("DELETE /api/jobs/{job}")
        if not upload:
            return
        delivery = finished(self._client, upload)["delivery"]
        listed = self._client.get(f"/api/imports/{delivery}").json()["files"]
        receipts = {Path(file["path"]).parts[0]: file["receipt"] for file in listed}
        columns = {"kind": "transfers", "columns": {role: [name] for role, name in UNKNOWN_COLUMNS.items()}}
        for file, name, body in (
            ("unwanted.csv", "DELETE /api/imports/files/{receipt}/hold", None),
            ("locked.zip", "POST /api/imports/files/{receipt}/password", {"password": "invented"}),
            ("unknown.csv", "POST /api/imports/files/{receipt}/columns", columns),
        ):
            self._ids["receipt"] = receipts[file]
            self._queue(name, body)
        self._ids["name"] = self._client.get("/api/layouts").json()[-1]["name"]
        self._send("DELETE /api/layouts/{name}")
        report = {"date": "2026-03-14", "amount": "300000", "to_bank": "004", "to_account": "11002233"}
        self._queue("POST /api/imports/report", report | {"case_number": "invented", "victim": "홍길동"})
        self._queue("POST /api/undo", {"delivery": delivery})

    def _queue(self, name: str, body: dict[str, Any] | None) -> None:
        if job := self._send(name, json=body):
            finished(self._client, job)

    def _erasing(self) -> None:
        if len(self._calls) > 2:
            self._send("POST /api/erasures", json=REASON | {"calls": [self._calls[-1]]})
            self._send("POST /erase", data=REASON | {"calls": [self._calls[-2]]})

    def _people(self) -> None:
        password, self._ids["name"] = secrets.token_hex(), "errand"
        self._send("POST /api/users", json={"name": "errand", "role": "viewer", "password": password})
        self._send("PATCH /api/users/{name}", json={"role": "investigator"})
        for name in ("DELETE /profile/tokens/{token}", "DELETE /api/tokens/{token}"):
            self._send("POST /profile/tokens", json={"label": "invented"})
            self._ids["token"] = self._ids.get("token", 0) + 1
            self._send(name)
        with httpx.Client(base_url=self._client.base_url, timeout=60, trust_env=False) as other:
            self._send("POST /login", other, data={"name": "errand", "password": password})
            change = {"current": password, "password": secrets.token_hex()}
            for name, body in (("POST /profile/password", change), ("POST /logout", None)):
                csrf = Visit("", session=next(iter(other.cookies.values()), None)).csrf
                self._send(name, other, json=body, headers={"X-CSRF-Token": csrf})
        self._send("DELETE /api/users/{name}")


def _locked() -> bytes:
    with pyzipper.AESZipFile(file := io.BytesIO(), "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(b"invented")
        archive.writestr(
            "call.txt", "지어낸 통화입니다. 내일 오후에 택배가 도착할 예정이니 문 앞에 두겠습니다."
        )
    return file.getvalue()
