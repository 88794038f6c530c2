"""The web app on a workspace, with a user in each role, for tests and screenshots."""

import json
import shutil
import threading
from contextlib import ExitStack, contextmanager
from functools import cache, cached_property

import uvicorn
from fastapi.testclient import TestClient

from casefile import passwords, people, sessions
from casefile.folder import Casefile
from ringtrace.desk import Desk
from webui.access.visit import Visit
from webui.app import create_app
from webui.server import listen

HOME = "http://127.0.0.1:8000"
PASSWORD = "an invented password"
NAMES = {"viewer": "이열람", "investigator": "김수사", "admin": "박관리"}
UNUSED = ["gpu", "quic", "background-networking", "component-update", "sync"]


@cache
def hashed_password():
    return passwords.hashed(PASSWORD)


class Site(ExitStack):
    def __init__(self, folder, users=True, hosts=()):
        super().__init__()
        self.casefile = Casefile(folder)
        self.desk = self.enter_context(Desk(self.casefile))
        self.app = create_app(self.casefile, self.desk, hosts)
        self.door = self.app.state.door
        self.access = self.door.access
        self.callback(self.access.close)
        for role, name in NAMES.items() if users else ():
            self._add(name, role)

    def _add(self, name, role):
        with self.access.write(flush=False) as db:
            if not people.find(db, name):
                people.add(db, name, role, hashed_password())

    def session(self, role, name=None):
        self._add(name := name or NAMES[role], role)
        with self.access.write(flush=False) as db:
            return sessions.begin(db, name)

    def client(self, role="investigator", name=None, **options):
        """Logged in as a browser is, and sending the CSRF token. With no role, a stranger."""
        client = TestClient(self.app, **{"base_url": HOME} | options)
        if role:
            session = self.session(role, name)
            client.cookies.set(self.door.cookie, session, domain="127.0.0.1")
            client.headers["x-csrf-token"] = Visit("", session=session).csrf
        return client

    def log(self, action=None):
        """The log of access, oldest first: each entry's detail, with its author and action."""
        with self.access.read() as db:
            rows = db.execute("SELECT author, action, detail FROM audit ORDER BY id").fetchall()
        found = [json.loads(detail) | {"author": author, "action": kind} for author, kind, detail in rows]
        return [entry for entry in found if action in (None, entry["action"])]

    @cached_property
    def url(self):
        """Of a live server, started on first use."""
        listener = self.enter_context(listen("127.0.0.1", 0))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(self.app, log_config=None, timeout_graceful_shutdown=2))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(setattr, server, "should_exit", True)
        return address

    def page(self, browser, role="investigator", language="en", name=None, width=1440):
        """`page.faults` gathers script errors, whatever the policy blocked, and failed requests."""
        context = browser.new_context(
            base_url=self.url, locale=language, viewport={"width": width, "height": 900}
        )
        self.callback(context.close)
        if role:
            context.add_cookies(
                [{"name": self.door.cookie, "value": self.session(role, name), "url": self.url}]
            )
        page = context.new_page()
        page.faults = []
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        page.on(
            "console",
            lambda said: said.type == "error" and page.faults.append(f"{said.text} {said.location['url']}"),
        )
        return page


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = [f"--disable-{flag}" for flag in UNUSED]
        yield playwright.chromium.launch(executable_path=chromium_path(), args=flags)
