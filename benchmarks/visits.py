"""The requests that benchmarks.pages makes: every GET of the app, then searches, filters and some POSTs."""

import base64
import io
import random
import re
import sys
import time
import wave
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any
from urllib.parse import quote

import httpx

from benchmarks.invented.calls import invented_calls
from benchmarks.jobs import CYPHER
from casefile.folder import Casefile
from casefile.transcriptions import Transcriptions
from graph.saved import patterns
from records.transcription import Transcription
from webui.app import topics

# A {kind} stands for a value of that kind from the workspace, drawn anew for each request.
KIND = re.compile(r"\{(\w+)(?::\w+)?\}")
# For each parameter that some route requires. One that is not here is looked up as a kind.
REQUIRED = {
    "q": "{holder}",
    "node": "Account:{account}",
    "source": "Account:{account}",
    "target": "Account:{other_account}",
    "type": "TRANSFER",
    "direction": "in",
    "label": "Account",
}
# For routes that would otherwise refuse, or have nothing to do.
GIVEN = {
    r"/erasures$|/erase$": {"calls": "{call}"},
    r"/undo$": {"delivery": "{delivery}"},
    r"/exports/freeze-requests$": {"format": "xlsx"},
}
HEARD = re.compile(r"\{call\}(?=/(recording|audio)$)")  # these need a call that has a recording
RECORDING_SECONDS, RECORDING_RATE = 300, 8000


@dataclass(frozen=True)
class Visit:
    path: str
    query: dict[str, Any] = field(default_factory=dict)
    body: dict[str, Any] | None = None
    about: str = ""

    @property
    def method(self) -> str:
        return "GET" if self.body is None else "POST"

    @property
    def name(self) -> str:
        return f"{self.method} {self.path}{self.about and f', {self.about}'}"

    @property
    def occasional(self) -> bool:
        """No crowd asks for these every second."""
        return "/exports/" in self.path or "{recording}" in self.path or "saved" in (self.body or {})

    def lacks(self, ids: dict[str, list]) -> list[str]:
        return sorted(set(KIND.findall(f"{self.path}{self.query}{self.body}")) - ids.keys())

    def request(self, client: httpx.Client, ids: dict[str, list]) -> httpx.Request:
        def filled(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: filled(one) for name, one in value.items()}
            if isinstance(value, list):
                return list(map(filled, value))
            return KIND.sub(drawn, value) if isinstance(value, str) else value

        def drawn(kind: re.Match[str]) -> str:
            return str(random.choice(ids[kind[1]]))

        path = KIND.sub(lambda kind: quote(drawn(kind), safe=""), self.path)
        return client.build_request(self.method, path, params=filled(self.query), json=filled(self.body))


def visits() -> list[Visit]:
    return [*_gets(), *_searches(), *_posts()]


def routes() -> list[Any]:
    return [route for topic in topics() for route in topic.router.routes]


def picture() -> str:
    """A PNG, in base64."""
    from matplotlib.image import imsave

    imsave(file := io.BytesIO(), [[0]], format="png")
    return base64.b64encode(file.getvalue()).decode()


def finished(client: httpx.Client, job: dict[str, Any]) -> dict[str, Any]:
    while job["state"] in ("queued", "running"):
        time.sleep(0.1)
        job = client.get(f"/api/jobs/{job['id']}").raise_for_status().json()
    if job["state"] != "done":
        sys.exit(f"The job {job['title']!r} is {job['state']}: {job['error']}")
    return job


def prepare(client: httpx.Client, casefile: Casefile, ids: dict[str, list]) -> dict[str, list]:
    """The other kinds. Makes a case with a saved view, a job and a recording, which a workspace may lack."""

    def post(path: str, **body: Any) -> Any:
        return client.post(path, json=body).raise_for_status().json()

    texts, image = invented_calls(50, 998)["text"].to_list(), f"data:image/png;base64,{picture()}"
    case = post("/api/cases", title="Invented", ring=ids.get("ring", [None])[0])["id"]
    view = post(f"/api/cases/{case}/views", title="Invented", url="/explore", image=image)["id"]
    job = finished(client, post("/api/imports/transcript", name="invented", text=texts[0]))["id"]
    delivery = client.get(f"/api/imports/{ids['delivery'][0]}").raise_for_status().json()
    alike = {"other": "call", "other_account": "account"}
    return {name: ids[kind] for name, kind in alike.items() if kind in ids} | {
        "case": [case],
        "view": [view],
        "job": [job],
        "recording": [_recorded_call(client, casefile, texts[1])],
        "receipt": [file["receipt"] for file in delivery["files"]],
        "language": ["ko", "en"],
        "text": texts,
        "page": list(range(1, 201)),
    }


def _recorded_call(client: httpx.Client, casefile: Casefile, text: str) -> str:
    """Silence, whose invented words are already remembered, so no model runs. This user may then play it."""
    with wave.open(sound := io.BytesIO(), "wb") as wav:
        wav.setparams((1, 2, RECORDING_RATE, 0, "NONE", ""))
        wav.writeframes(bytes(2 * RECORDING_RATE * RECORDING_SECONDS))
    name, digest = "!heard.wav", sha256(sound.getvalue()).hexdigest()
    heard = Transcription(name, "invented", RECORDING_SECONDS, [(0.0, None, text)], [], [])
    Transcriptions(casefile.evidence).keep(digest, digest, heard)
    files = {"files": (name, sound.getvalue())}
    finished(client, client.post("/api/imports", files=files).raise_for_status().json())
    by_name = client.get("/api/calls", params={"status": "all", "sort": "name"}).raise_for_status().json()
    call: str = by_name["calls"][0]["id"]  # "!" sorts first
    client.post(f"/api/calls/{call}/recording", params={"reason": "benchmark"}).raise_for_status()
    return call


def _gets() -> Iterator[Visit]:
    for route in (route for route in routes() if "GET" in route.methods):
        taken = dict(_parameters(route.dependant))
        query = {name: REQUIRED.get(name, f"{{{name}}}") for name, required in taken.items() if required}
        query |= {
            name: value for name, value in (("reason", "benchmark"), ("format", "csv")) if name in taken
        }
        for paths, given in GIVEN.items():
            query |= given if re.search(paths, route.path) else {}
        yield Visit(HEARD.sub("{recording}", route.path), query)


def _parameters(dependant: Any) -> Iterator[tuple[str, bool]]:
    for one in dependant.query_params:
        fields = getattr(one.field_info.annotation, "model_fields", {one.alias: one.field_info})
        yield from ((name, about.is_required()) for name, about in fields.items())
    for inner in dependant.dependencies:
        yield from _parameters(inner)


def _searches() -> Iterator[Visit]:
    for path in ("/search", "/api/search"):
        for kind in ("phone", "account", "holder", "phrase"):
            yield Visit(path, {"q": f"{{{kind}}}"}, about=f"by {kind}")
    for path in ("/", "/transfers", "/accounts", "/links"):
        yield Visit(path, {"page": "{page}"}, about="any of 200 pages")
    narrowed = {"status": "all", "bank": "004", "least": 50_000, "since": "2026-02-01", "verdict": "-"}
    yield Visit("/transfers", narrowed | {"sort": "at", "page": "{page}"}, about="filtered")
    yield Visit("/accounts", {"q": "{holder}"}, about="by holder")
    yield Visit("/trace/flow", {"account": "{account}"}, about="from an account")


def _posts() -> Iterator[Visit]:
    yield Visit("/api/score", body={"text": "{text}"})
    yield Visit("/api/calls/{recording}/recording", {"reason": "benchmark"}, body={})
    yield Visit("/api/queries", body={"cypher": CYPHER})
    for pattern in patterns():
        yield Visit("/api/queries", body={"saved": pattern.name}, about=pattern.name)
    for path in ("/api/graph/view", "/api/graph/degrees"):
        yield Visit(path, body={"nodes": ["Account:{account}", "Call:{call}"] * 10})
    for path in ("/api/transfers/{transfer}/verdict", "/api/calls/{call}/verdicts"):
        yield Visit(path, body={"verdict": "inconclusive"})
