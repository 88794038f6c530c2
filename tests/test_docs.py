"""Every link between the manual's pages leads to a file, and to a heading in it."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted(
    page
    for pattern in ("*.md", "docs/*.md", "models/**/README.md", "ringtrace/**/README.md")
    for page in ROOT.glob(pattern)
)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each as written, with its file and anchor."""
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        if not (parts := urlsplit(link)).scheme:
            file = (page.parent / unquote(parts.path)).resolve() if parts.path else page
            yield link, file, unquote(parts.fragment)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    broken = [
        link
        for link, file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    listed = {file for _, file, _ in links(ROOT / "README.md")}
    assert not [page.name for page in ROOT.glob("docs/*.md") if page.resolve() not in listed]


def test_pages_that_the_source_names_exist():
    sources = [ROOT / "docker-compose.yml", ROOT / ".env.example", *PAGES]
    for package in ROOT.glob("*/__init__.py"):
        sources += [
            file for file in package.parent.rglob("*") if file.suffix in (".py", ".toml", ".html", ".po")
        ]
    named = {page for file in sources for page in re.findall(r"docs/[\w.]+\.md", file.read_text("utf-8"))}
    assert named and not [page for page in named if not (ROOT / page).exists()]
