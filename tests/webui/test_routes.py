"""Every route, found from the app itself, with no login and in each role."""

import re

import pytest
from fastapi import Request
from fastapi.routing import iter_route_contexts

from casefile.people import Role
from tests.webui.site import NAMES
from webui.access.roles import ANYONE, SAFE, Viewer, role_of

OPEN_TO_ALL = {"/login", "/messages/{language}.js"}
ADMINS = re.compile(r"(/api)?(/exports)?/(users|audit|tokens)\b")


def routes(site):
    found = [route for route in iter_route_contexts(site.app.routes) if route.path != "/static"]
    return sorted(found, key=lambda route: route.path == "/logout")


def requests(site):
    """With ids that exist where the demo has them, so that the route's own code runs."""
    with site.casefile.read() as db:
        (call,) = db.execute("SELECT id FROM calls LIMIT 1").fetchone()
    for route in routes(site):
        path = re.sub(r"\{.*?\}", "1", re.sub(r"(?<=/calls/)\{.*?\}", call, route.path))
        for method in route.methods:
            yield route, method, path


def contents(site):
    with site.casefile.read() as db:
        tables = db.execute("SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE TABLE%'").fetchall()
        return {name: db.execute(f'SELECT * FROM "{name}"').fetchall() for (name,) in tables}


def test_every_route_names_its_role(empty_site):
    found = [(route.path, role_of(route)) for route in routes(empty_site)]
    assert [path for path, role in found if role is None] == []
    assert {path for path, role in found if role == ANYONE} == OPEN_TO_ALL
    assert {role for path, role in found if ADMINS.match(path)} == {Role.ADMIN}
    assert {role for path, role in found if "export" in path} <= {Role.INVESTIGATOR, Role.ADMIN}


def test_a_route_that_forgets_its_role_is_closed_and_a_viewers_post_too(empty_site):
    @empty_site.app.get("/api/forgetful")
    def forgetful(request: Request):
        return "evidence"

    @empty_site.app.post("/api/careless")
    def careless(person: Viewer):
        return "changed"

    assert empty_site.client("admin").get("/api/forgetful").status_code == 403
    assert empty_site.client("viewer").post("/api/careless").status_code == 403
    assert empty_site.client("investigator").post("/api/careless").status_code == 200


def test_a_stranger_gets_nothing(site):
    stranger = site.client(None, follow_redirects=False)
    for route, method, path in requests(site):
        if route.path not in OPEN_TO_ALL:
            response = stranger.request(method, path)
            sent_away = response.status_code == 303 and response.headers["location"].startswith("/login")
            assert response.status_code == 401 if path.startswith("/api/") else sent_away, (method, path)
            assert "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize("role", list(Role))
def test_each_role_gets_as_far_as_it_may(site, role):
    client = site.client(role, follow_redirects=False, raise_server_exceptions=False)
    before, ranks, wrong = contents(site), list(Role), []
    for route, method, path in requests(site):
        if route.path in OPEN_TO_ALL:
            continue
        allowed = ranks.index(role) >= ranks.index(role_of(route))
        body = None if method in SAFE else {"verdict": "refuted", "name": "가", "title": "가"}
        status = client.request(method, path, json=body).status_code
        if (status in (401, 403) or status == 500) if allowed else status != 403:
            wrong.append((method, route.path, status))
    assert not wrong
    assert (contents(site) == before) == (role == Role.VIEWER)
    assert {entry["author"] for entry in site.log() if "request" in entry} == {NAMES[role]}


def test_no_change_is_made_without_the_pages_token(site):
    client = site.client("admin", follow_redirects=False)
    del client.headers["x-csrf-token"]
    for route, method, path in requests(site):
        if method not in SAFE and route.path not in OPEN_TO_ALL:
            assert client.request(method, path, data={"csrf": "wrong"}).status_code == 403, (method, path)


def test_openapi_describes_every_api_route_with_its_role(empty_site):
    client = empty_site.client("viewer")
    described = client.get("/api/openapi.json").json()
    assert described["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    page = client.get("/api").text
    for path, operations in described["paths"].items():
        assert path.startswith("/api/") and path in page
        assert all(found["security"] and found["x-role"] in list(Role) for found in operations.values())
    assert described["paths"]["/api/users"]["post"]["x-role"] == "admin"
