"""Screenshots in both languages: python -m tests.webui.screenshots WORKSPACE OUT /path [/path …]

It serves a copy of the workspace. `empty` names one with nothing in it.
"""

import argparse
import re
import tempfile
from pathlib import Path

from casefile.folder import Casefile
from tests.webui.fixtures import copy_of
from tests.webui.site import NAMES, Site, chromium


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("out", type=Path)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--role", default="admin", choices=[*NAMES, "nobody"])
    parser.add_argument("--languages", default="ko,en")
    parser.add_argument("--width", type=int, default=1440)
    parser.add_argument("--click", action="append", default=[], metavar="SELECTOR")
    parser.add_argument("--print", action="store_true", help="as on paper")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        if given.workspace == "empty":
            folder = Casefile.create(Path(scratch, "workspace")).folder
        else:
            folder = copy_of(given.workspace, Path(scratch, Path(given.workspace).name))
        with Site(folder) as site:
            for language in given.languages.split(","):
                role = given.role if given.role in NAMES else None
                page = site.page(browser, role, language, width=given.width)
                page.set_default_timeout(120_000)
                for path in given.paths:
                    name = re.sub(r"\W+", "-", path).strip("-")[:60] or "home"
                    shoot(page, path, given.out / f"{name}-{language}.png", given)


def shoot(page, path, file, given):
    page.emulate_media(media="screen")
    page.goto(path, wait_until="networkidle")
    for selector in given.click:
        page.locator(selector).first.click()
        page.wait_for_timeout(800)
    page.emulate_media(media="print" if given.print else "screen")
    page.screenshot(path=file, full_page=True, animations="disabled")
    print(file, *page.faults, sep="\n  fault: ")
    page.faults.clear()


if __name__ == "__main__":
    main()
