import os
import re
import shutil
import threading

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from casefile.folder import Casefile
from ringtrace.replay import Replay
from webui.app import create_app
from webui.server import listen

FLAGS = ["gpu", "quic", "background-networking", "component-update", "sync"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[f"--disable-{flag}" for flag in FLAGS])


@pytest.fixture
def page(browser, demo_folder):
    """The demo's first flagged call. The test fails on any script error, blocked style or failed request."""
    casefile = Casefile(demo_folder)
    server = uvicorn.Server(uvicorn.Config(create_app(casefile, Replay(casefile)), log_config=None))
    with listen("127.0.0.1", 0) as listener, browser.new_context(locale="en-GB") as context:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        opened, faults = context.new_page(), []
        opened.on("pageerror", faults.append)
        opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
        opened.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        opened.locator("td.call a").first.click()
        opened.wait_for_selector("#chart svg")
        yield opened
        opened.close()
        server.should_exit = True
        thread.join()
    assert not faults


def test_every_fact_is_marked_at_its_quotation_and_linked_both_ways(page):
    call = page.request.get(page.url.replace("/calls/", "/api/calls/")).json()
    assert "\n".join(page.locator(".turns p").all_text_contents()) == call["text"]
    for fact in call["facts"]:
        marks = page.locator(f'mark[data-keys~="fact-{fact["fact"]}"]').all_text_contents()
        assert "".join(marks) == fact["quote"].replace("\n", "")

    weakest, strongest = (f"fact-{call['facts'][place]['fact']}" for place in (-1, 0))
    page.click(f"#mark-{weakest}")
    expect(page.locator(".fact.lit")).to_have_id(weakest)
    expect(page.locator(f"#{weakest}")).to_be_in_viewport()
    page.click(f"#{strongest} .quotation")
    expect(page.locator(f"#mark-{strongest}")).to_have_class(re.compile("lit"))
    expect(page.locator(f"#mark-{strongest}")).to_be_in_viewport()


def test_a_verdict_supersedes_the_last_and_shows_in_the_queue(page):
    for verdict, note in (("confirmed", "첫 판단"), ("refuted", "다시 확인함")):
        page.click(f".choices .{verdict}")
        page.fill("textarea", note)
        page.click("text=Record verdict")
        expect(page.locator(".history li").first).to_contain_text(note)
    expect(page.locator(".history li").last).to_contain_text("superseded")
    page.click(".back")
    expect(page.locator("td.verdict").first).to_have_text("refuted")


def test_the_switch_keeps_the_page_and_lasts(page):
    page.click("text=한국어")
    expect(page.locator("#transcript h2")).to_have_text("녹취록")
    expect(page.locator("#chart")).to_contain_text("발화", timeout=30_000)
    page.click(".back")
    expect(page.locator("h1")).to_have_text("통화 검토 목록")


def test_pages_fit_a_narrow_window(page):
    page.set_viewport_size({"width": 390, "height": 800})
    for _ in ("call", "queue"):
        page.wait_for_load_state()
        assert page.evaluate("() => document.documentElement.scrollWidth") == 390
        page.click(".brand")
