"""Times Ringtrace from end to end, and ends with each target beside what was measured.

    python -m benchmarks [PART ...] [--scale 1]

startup        --help, export, query and trace on the demo
calls          classify and ingest of 1, 5,000 and 50,000 calls, beside the peer and MiniLM
training       train calls, beside the peer
transactions   train transactions and score, beside the peer
commands       every command and Python call, on a small and a large workspace and on both stores
pages          every page and API route, likewise
neo4j          ingest into Neo4j, beside one MERGE a fact

The small workspace holds the demo's files, and the large one about fifty times as much, all invented.
Each part is a program with options of its own: python -m benchmarks.PART --help.
It exits with 1 if a part failed. A target that is missed is no failure.
"""

import argparse
import compileall
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.options import add_inputs, new_parser
from benchmarks.timing import SKIPPED, TARGET
from scripts.neo4j import JARS, ROOT

PARTS = ("startup", "calls", "training", "transactions", "commands", "pages", "neo4j")
SIZES, STORES = ("small", "large"), ("embedded", "neo4j")
CROWD_SECONDS = 15


class Bench:
    """Runs each program in a process of its own, so that one's failure or memory does not reach the next."""

    def __init__(self) -> None:
        self.summary: list[str] = []
        self.failed = False

    def run(self, title: str, *line: object) -> None:
        print(f"\n== {title}", flush=True)
        began, command = time.monotonic(), [sys.executable, "-u", *map(str, line)]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as program:
            for said in program.stdout or ():
                print(said, end="", flush=True)
                if said.startswith((TARGET, SKIPPED)):
                    self.summary.append(said.rstrip())
        self.failed |= bool(program.returncode)
        self.summary.append(f"{'FAILED' if program.returncode else 'Ran'}: {title}, {_since(began)}")


def programs(options: argparse.Namespace, large: Path) -> Iterator[tuple[str, list[object]]]:
    """The title of each run, and its module and arguments."""
    scale, parts = ["--scale", options.scale], [part for part in PARTS if part in options.parts]
    built = "large" not in options.sizes or not options.stores
    for part in parts:
        if part == "startup":
            yield part, [part]
        elif part == "neo4j" and part not in options.stores:
            continue
        elif part not in ("commands", "pages"):
            yield part, [part, *scale, "--shared", options.shared.resolve(), "--repeats", 1]
        else:
            if not built:
                yield "the large workspace", ["large", large, *scale]
                built = True
            for number, (size, store) in enumerate(product(options.sizes, options.stores)):
                line = [part, *[large] * (size == "large"), *["--neo4j"] * (store == "neo4j")]
                line += ["--only", options.only, "--repeats", 1 if part == "commands" else 3]
                if part == "commands":
                    line += ["--workspace-only"] * bool(number)
                else:
                    line += ["--seconds", CROWD_SECONDS] if size == "large" else ["--users", 0]
                yield f"{part}, {size}, {store}", line


def why_no_neo4j() -> str | None:
    if not shutil.which("java"):
        return "Java is not on the PATH"
    return None if JARS.exists() or shutil.which("mvn") else "Maven, which fetches it, is not on the PATH"


def _compile() -> None:
    """An installed package has its bytecode, as the peer's libraries do. A checkout may lack it."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for package in project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        compileall.compile_dir(ROOT / package, quiet=1)


def _since(began: float) -> str:
    return "{} min {} s".format(*divmod(round(time.monotonic() - began), 60))


def main() -> bool:
    add_inputs(parser := new_parser(__doc__))
    parser.add_argument("parts", nargs="*", metavar="PART", default=PARTS, help="by default, all")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES)
    parser.add_argument("--only", default="", metavar="REGEX", help="of the commands and pages")
    options, bench, began = parser.parse_args(), Bench(), time.monotonic()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}: choose from {', '.join(PARTS)}")
    if "neo4j" in options.stores and (why := why_no_neo4j()):
        options.stores = [store for store in options.stores if store != "neo4j"]
        bench.summary.append(f"{SKIPPED}all that needs Neo4j, since {why}.")
    with tempfile.TemporaryDirectory(prefix="ringtrace-bench-") as name:
        if runs := list(programs(options, Path(name, "large"))):
            _compile()
        for title, (module, *arguments) in runs:
            bench.run(title, "-m", f"benchmarks.{module}", *arguments)
    print(f"\n== All, at scale {options.scale:g}, {_since(began)}")
    print(*sorted(bench.summary, key=lambda line: line.startswith(TARGET)), sep="\n")
    return bench.failed


if __name__ == "__main__":
    sys.exit(main())
