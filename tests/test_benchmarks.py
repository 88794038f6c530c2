"""The benchmarks of commands and pages leave nothing out, and time no failure as if it were an answer."""

import httpx

from benchmarks import commands
from benchmarks.pages import Times
from benchmarks.visits import Visit


def test_every_command_and_method_has_a_job(monkeypatch):
    assert commands.untimed() == []
    for jobs in ("COMMANDS", "METHODS"):
        monkeypatch.setattr(
            commands, jobs, [job for job in getattr(commands, jobs) if "links" not in job.line]
        )
    assert sorted(commands.untimed()) == [
        "export links",
        "links",
        "links accept",
        "links reject",
        "links undo",
    ]


def test_ids_are_filled_in_and_a_refusal_is_not_timed():
    asked = []

    def answer(request):
        asked.append((request.url.raw_path, request.content))
        return httpx.Response(404 if request.method == "POST" else 200)

    client = httpx.Client(base_url="http://127.0.0.1", transport=httpx.MockTransport(answer))
    times = Times({"account": ["004:1/2"]})
    found, refused = Visit("/a/{account:path}", {"q": "{account}"}), Visit("/b", body={"all": ["{account}"]})
    for visit in (found, refused):
        times.ask(client, visit)
    assert asked == [(b"/a/004%3A1%2F2?q=004%3A1%2F2", b""), (b"/b", b'{"all":["004:1/2"]}')]
    assert list(times.taken) == [found.name]
    assert times.failed == {refused.name: {"404": 1}}
    assert Visit("/rings/{ring}", {"q": "{account}"}).lacks(times.ids) == ["ring"]
