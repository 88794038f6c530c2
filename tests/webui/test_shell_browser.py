from playwright.sync_api import expect

from casefile.folder import Casefile
from tests.webui.site import PASSWORD


def test_from_the_link_to_a_team_with_an_audit_log(open_site, open_page, tmp_path):
    site = open_site(Casefile.create(tmp_path / "new").folder, users=False)
    page = open_page(site, None, "ko")

    def add(name):
        page.click("[data-open=add-user]")
        for field, text in (("name", name), ("password", PASSWORD), ("again", PASSWORD)):
            page.fill(f"#add-user [name={field}]", text)
        page.keyboard.press("Enter")

    page.goto(f"/users?token={site.door.link}")
    assert "token" not in page.url
    add("팀장")
    page.fill(".login [name=name]", "팀장")
    page.fill(".login [name=password]", PASSWORD)
    page.keyboard.press("Enter")
    add("막내")
    page.click("#users .danger:visible")
    expect(page.locator("#confirm-question")).to_contain_text("막내")
    page.click("#confirm-dialog [value=yes]")
    expect(page.locator("#users tbody tr")).to_have_count(1)
    expect(page.locator(".toast")).to_have_text("완료했습니다.")

    page.goto("/audit")
    page.select_option("[name=action]", "user")
    expect(page.locator(".entries tbody tr")).to_have_count(3)
    expect(page.locator("#chain .good")).to_be_visible()
    page.click("[data-export]")
    page.fill("[name=reason]", "정기 점검")
    page.click("#reason-formats >> text=CSV")
    with page.expect_download() as saved:
        page.click("#reason-dialog [value=yes]")
    assert saved.value.suggested_filename == "감사 기록.csv"
    assert "막내" in saved.value.path().read_text(encoding="utf-8-sig")
    assert site.log("export")[0]["reason"] == "정기 점검"

    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_focused()
    page.click(".languages >> text=English")
    expect(page.locator("h1")).to_have_text("Audit log")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390
    page.click(".shell-user summary")
    page.click("text=Log out")
    expect(page.locator("h1")).to_have_text("Log in")
