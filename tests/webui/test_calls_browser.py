import re

import pytest
from playwright.sync_api import expect


@pytest.fixture
def page(page):
    """The demo's first flagged call."""
    page.goto("/")
    page.locator("td.call a").first.click()
    page.wait_for_selector("#chart svg", timeout=60_000)
    return page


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
        page.fill(".judge textarea", note)
        page.click(".judge button")
        expect(page.locator(".history li").first).to_contain_text(note)
    expect(page.locator(".history li").last).to_contain_text("superseded")
    page.click(".crumb")
    expect(page.locator("[data-verdict]").first).to_have_text("refuted")


def test_from_a_search_to_a_call_and_its_likeness_and_triage_by_key(page):
    page.fill("#search", "안전 계좌")
    page.keyboard.press("Enter")
    page.locator("#calls .hits a").first.click()
    expect(page.locator(".turns mark.found").first).to_be_in_viewport()
    expect(page.locator("#drawing canvas").first).to_be_attached()
    expect(page.locator("#links .links li").first).to_be_attached()
    page.locator("#similar .button").first.click(timeout=60_000)
    page.locator(".beside mark").first.click()
    expect(page.locator(".beside .pin.lit")).to_have_count(2)

    page.goto("/")
    page.select_option("[name=verdict]:is(select)", "-")
    page.wait_for_url("/?verdict=-")
    page.keyboard.press("c")
    expect(page.locator("[data-verdict]").first).to_have_text("confirmed")
    page.goto("/?verdict=confirmed")
    expect(page.locator("[data-item]")).to_have_count(1)


def test_the_switch_keeps_the_page_and_lasts(page):
    page.click("text=한국어")
    expect(page.locator("#transcript h2")).to_have_text("녹취록")
    expect(page.locator("#chart")).to_contain_text("발화", timeout=30_000)
    page.click(".crumb")
    expect(page.locator("h1")).to_have_text("통화")


def test_pages_fit_a_narrow_window(page):
    page.set_viewport_size({"width": 390, "height": 800})
    for _ in ("call", "queue"):
        page.wait_for_load_state()
        assert page.evaluate("() => document.documentElement.scrollWidth") == 390
        page.click(".brand")
