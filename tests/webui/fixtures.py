"""Clients and browser pages, each test's on a copy of the demo."""

import os
import shutil
from contextlib import ExitStack

import pytest

from casefile.folder import Casefile
from tests.webui.site import Site, chromium, chromium_path


@pytest.fixture(scope="session")
def demo_to_copy(request):
    """RINGTRACE_TEST_DEMO names one that is already built, to save the time."""
    return os.environ.get("RINGTRACE_TEST_DEMO") or request.getfixturevalue("built_demo")


def copy_of(folder, to):
    """With its graph, which takes seconds to fill."""
    return shutil.copytree(folder, to, ignore=shutil.ignore_patterns("access.sqlite*", "*.lock", "*.sock"))


@pytest.fixture
def open_site():
    with ExitStack() as stack:
        yield lambda folder, **options: stack.enter_context(Site(folder, **options))


@pytest.fixture
def site(open_site, demo_to_copy, tmp_path):
    return open_site(copy_of(demo_to_copy, tmp_path / "demo"))


@pytest.fixture(scope="module")
def demo(demo_to_copy, tmp_path_factory):
    """One site for a whole module."""
    with Site(copy_of(demo_to_copy, tmp_path_factory.mktemp("shared") / "demo")) as opened:
        yield opened


@pytest.fixture
def empty_site(open_site, tmp_path):
    return open_site(Casefile.create(tmp_path / "empty").folder)


@pytest.fixture
def viewer(site):
    return site.client("viewer")


@pytest.fixture
def investigator(site):
    return site.client("investigator")


@pytest.fixture
def admin(site):
    return site.client("admin")


@pytest.fixture(scope="module")
def browser():
    """For a module only: while Playwright runs, no other test in its thread can start an event loop."""
    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)("no chromium on PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_page(browser, open_site):
    """The test fails on any script error, blocked style or failed request that is left in `page.faults`."""
    pages = []

    def open_one(site, *arguments, **options):
        pages.append(site.page(browser, *arguments, **options))
        return pages[-1]

    yield open_one
    assert not [fault for page in pages for fault in page.faults]


@pytest.fixture
def page(site, open_page):
    return open_page(site)
