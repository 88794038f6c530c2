import time

import pytest
from typer.testing import CliRunner

import ringtrace
from casefile import audit, people, sessions
from casefile.folder import Casefile
from records.errors import RingtraceError
from ringtrace.cli import app
from tests.webui.site import HOME, NAMES, PASSWORD
from webui import server
from webui.access.addresses import within_site


@pytest.fixture
def site(empty_site):
    return empty_site


@pytest.fixture
def linked(open_site, tmp_path):
    return open_site(Casefile.create(tmp_path / "linked").folder, users=False)


def users(site, *words, typed=None):
    words = ["users", *words, "--workspace", str(site.casefile.folder)]
    return CliRunner().invoke(app, words, input=typed, catch_exceptions=False).stdout


def status(client, token=None):
    return client.get("/api/me", headers={"authorization": f"Bearer {token}"} if token else {}).status_code


def log_in(client, name=NAMES["viewer"], password=PASSWORD, **more):
    return client.post("/login", data={"name": name, "password": password} | more, follow_redirects=False)


def test_the_link_becomes_a_cookie_and_leaves_the_address(linked):
    client = linked.client(None, follow_redirects=False)
    client.get("/?token=wrong")
    assert status(client) == status(client, "wrong") == 401 and status(client, linked.door.link) == 200
    response = client.get(f"/users?token={linked.door.link}&lang=ko")
    assert response.headers["location"] == "/users?lang=ko" and "HttpOnly" in response.headers["set-cookie"]
    assert client.get("/api/me").json()["role"] == "admin"
    assert linked.door.link not in str(linked.log()) + response.headers["set-cookie"]


def test_the_browsers_own_link_works_once(linked):
    token, first, second = linked.door.launch_token(), linked.client(None), linked.client(None)
    for client in (first, second):
        client.get(f"/api/me?token={token}")
    assert (status(first), status(second)) == (200, 401)


def test_a_links_session_ends_with_its_server(linked, open_site):
    client = linked.client(None)
    client.get(f"/api/me?token={linked.door.link}")
    restarted = open_site(linked.casefile.folder, users=False).client(None, cookies=client.cookies)
    assert (status(client), status(restarted)) == (200, 401)


def test_the_first_user_turns_the_link_off_for_good(linked):
    client = linked.client(None)
    client.get(f"/api/me?token={linked.door.link}")
    for words in (("add", "첫째"), ("remove", "첫째")):
        users(linked, *words, typed=f"{PASSWORD}\n")
        client.get(f"/api/me?token={linked.door.link}")
        assert status(client) == status(client, linked.door.link) == 401


def test_other_addresses_and_names_wait_for_a_user(linked, monkeypatch):
    monkeypatch.setattr(server, "listen", lambda *_: pytest.fail("it began to listen"))
    workspace = ringtrace.Workspace(linked.casefile.folder)
    with pytest.raises(RingtraceError, match="users add"):
        workspace.serve("0.0.0.0")
    monkeypatch.setenv("RINGTRACE_HOSTS", "ringtrace.example.invalid")
    with pytest.raises(RingtraceError, match="users add"):
        ringtrace.Workspace(linked.casefile.folder).serve()


def test_a_users_life_from_the_command_line(site):
    client = site.client(None)
    users(site, "add", "Kim", typed="비밀 번호는 길게 씁니다\n")
    assert log_in(client, "kim", "비밀 번호는 길게 씁니다", next="/api/me").headers["location"] == "/api/me"
    assert client.get("/api/me").json() == {"name": "Kim", "role": "viewer"}
    first, second = (users(site, "token", "add", "Kim").strip() for _ in range(2))
    users(site, "role", "Kim", "admin")
    assert client.get("/api/users", headers={"authorization": f"Bearer {first}"}).status_code == 200
    assert "Kim,admin" in users(site, "list") and "2,Kim" in users(site, "token", "list")
    stored = b"".join(path.read_bytes() for path in site.casefile.folder.glob("access.sqlite*"))
    assert b"$argon2id$" in stored and site.access.path.stat().st_mode & 0o777 == 0o600
    assert not any(
        secret.encode() in stored for secret in (first, "비밀 번호", client.cookies[site.door.cookie])
    )
    users(site, "token", "revoke", "1")
    assert (status(client, first), status(client, second), status(client)) == (401, 200, 200)
    users(site, "passwd", "Kim", typed=PASSWORD)
    assert (status(client, second), status(client), log_in(client, "Kim").status_code) == (401, 401, 303)
    users(site, "remove", "Kim")
    assert status(client) == 401


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": "a b"},
        {"name": "a\nb"},
        {"name": NAMES["viewer"]},
        {"password": "short"},
        {"password": "a" * 9},
    ],
)
def test_a_bad_user_is_refused_in_korean(site, wrong):
    user = {"name": "new", "role": "viewer", "password": PASSWORD} | wrong
    response = site.client("admin").post("/api/users?lang=ko", json=user)
    assert response.status_code == 400 and response.json()["detail"].endswith("니다.")


def test_an_admin_cannot_lock_everyone_out(site):
    admin, own = site.client("admin"), f"/api/users/{NAMES['admin']}"
    assert admin.delete(own).status_code == admin.patch(own, json={"role": "viewer"}).status_code == 400


def test_guessing_is_throttled_without_locking_the_user_out(site):
    guesser, user = site.client(None), site.client(None, client=("192.0.2.7", 1))
    assert [log_in(guesser, password="wrong").status_code for _ in range(5)] == [401] * 5
    assert {log_in(guesser).status_code for _ in range(40)} == {429}
    assert log_in(user).status_code == 303
    assert log_in(user, name="typed my password here").status_code == 401
    assert len(site.log("failed login")) == 6 and "typed my" not in str(site.log())


def test_sessions_and_tokens_end(site, monkeypatch):
    idle, busy, leaving = (site.client("viewer") for _ in range(3))
    copied = site.client(None, cookies=leaving.cookies)
    leaving.post("/logout")
    assert status(copied) == 401
    start = time.time()
    for hours in range(1, 14):
        monkeypatch.setattr(sessions, "time", lambda hours=hours: start + hours * 3600 - 60)
        assert status(busy) == (200 if hours <= 12 else 401)
        assert hours != 3 or status(idle) == 401
    token = users(site, "token", "add", NAMES["viewer"], "--days", "1").strip()
    assert status(idle, token) == 200
    monkeypatch.setattr(audit, "now", lambda: "9999")
    assert status(idle, token) == 401


def test_a_user_keeps_to_their_own_tokens(site):
    viewer, other = site.client("viewer"), site.client("investigator")
    token = viewer.post("/profile/tokens", json={"label": "script"}).json()["token"]
    assert other.delete("/profile/tokens/1").status_code == 400
    bearer = site.client(None, headers={"authorization": f"Bearer {token}"})
    assert status(bearer) == 200 and bearer.post("/profile/tokens", json={"label": "more"}).status_code == 400
    assert (
        viewer.post("/profile/password", json={"current": "wrong", "password": "a new one"}).status_code
        == 400
    )
    assert viewer.post("/profile/password", json={"current": PASSWORD, "password": "a new one"}).is_success
    assert (status(viewer), status(bearer)) == (200, 401)


@pytest.mark.parametrize("target", ["//example.invalid", "/\\example.invalid", "/\t/x", "https://x", "x", ""])
def test_a_login_never_leads_to_another_site(target):
    assert within_site(target) == "/" and within_site("/search?q=김 철수") == "/search?q=김 철수"


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"origin": HOME}, 204),
        ({"host": "[::1]:8000"}, 204),
        ({"host": "Team.example.invalid", "origin": "https://team.example.invalid"}, 204),
        ({"host": "127.0.0.1.example.invalid"}, 400),
        ({"origin": "http://127.0.0.1:9"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
    ],
)
def test_only_the_apps_own_pages_make_changes(site, open_site, headers, expected):
    client = open_site(site.casefile.folder, hosts=["team.example.invalid"]).client("admin")
    headers |= {"cookie": f"{site.door.cookie}={client.cookies[site.door.cookie]}"}
    assert client.delete(f"/api/users/{NAMES['viewer']}", headers=headers).status_code == expected
    with site.access.read() as db:
        assert (people.find(db, NAMES["viewer"]) is None) == (expected == 204)


def test_logins_and_views_do_not_wait_for_an_import(site):
    client = site.client(None)
    with site.casefile.lock(), site.casefile.write():
        assert log_in(client, NAMES["admin"]).status_code == 303
        assert client.get("/audit?log=changes").status_code == 200
    assert [entry["action"] for entry in site.log()[-2:]] == ["login", "view"]
