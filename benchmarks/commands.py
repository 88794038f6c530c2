"""Time and peak memory of every command, and of every method of Workspace, each in a process of its own.

    python -m benchmarks.commands [WORKSPACE] [--neo4j] [--repeats 3] [--only REGEX]

What only reads is repeated, and its median is given. CPU time and memory include the graph's owner, and leave
out a Neo4j server. For a method, `call` is the call alone, with what it imports on first use. Imports,
training and evaluation get small invented files, so only a larger workspace shows how the rest grows.
"""

import os
import re
import shlex
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl
from typer.main import get_command

from benchmarks.invented.calls import invented_calls
from benchmarks.jobs import COMMANDS, METHODS, Job
from benchmarks.pages import gigabytes, serving
from benchmarks.scratch import CYPHER, arguments, samples, scratch, write_new_evidence
from benchmarks.timing import RINGTRACE, timed
from ringtrace.cli import app
from ringtrace.workspace import Workspace

# `users` reads a password from standard input.
TYPING = "import io, sys; sys.stdin = io.StringIO('only for timing'); from ringtrace.cli import main; main()"
CALLING = """
import sys, time
from ringtrace import Workspace
began = time.perf_counter()
with Workspace({workspace!r}) as workspace:
    workspace.{call}
    print("call", time.perf_counter() - began, file=sys.stderr)
"""


def untimed() -> list[str]:
    """The commands and methods that have no job. `serve` is timed apart, and every method's job closes."""

    def leaves(command: Any, path: str) -> Iterator[str]:
        for name, inner in command.commands.items():
            yield from leaves(inner, f"{path}{name} ") if hasattr(inner, "commands") else [f"{path}{name}"]

    methods = [name for name in dir(Workspace) if name[0] != "_" and callable(getattr(Workspace, name))]
    return [
        name
        for names, jobs in ((leaves(get_command(app), ""), COMMANDS), (methods, METHODS))
        for name in names
        if name not in ("serve", "close") and not any(re.match(rf"{name}\b", job.line) for job in jobs)
    ]


def write_inputs(folder: Path) -> None:
    for seed in (1001, 1002):
        write_new_evidence(folder, seed)
    write_new_evidence(folder, 1004, 2_000)
    calls = invented_calls(200, 1003, truth=True)
    calls.select("text", label=pl.col("crew").is_not_null().cast(int)).write_csv(folder / "labelled.csv")
    label = np.arange(10_000) % 50 == 0
    table = pl.DataFrame(np.random.default_rng(0).normal(3 * label[:, None], size=(len(label), 8)))
    table.filter(~label).write_csv(folder / "normal.csv")
    table.with_columns(label=label.astype(int)).write_csv(folder / "transactions.csv")
    (folder / "unknown.csv").write_text("a,b,c,d\n2026-01-05 09:00,004-11002233,088-11004455,10000\n")


def measure(name: str, job: Job, line: list[str], folder: Path, repeats: int) -> bool:
    """Whether it worked."""
    runs, spent = [], []
    # A Neo4j database serves one workspace, so a second one has the embedded graph.
    with (
        patch.dict(os.environ, NEO4J_URI="", NEO4J_USERNAME="", NEO4J_PASSWORD="")
        if job.apart
        else nullcontext()
    ):
        for _ in range(repeats if job.reads else 1):
            before = sum(os.times()[2:4])
            try:
                runs.append(timed(*line, folder=folder))
            except SystemExit as failure:
                print(f"{name:60.59} FAILED\n{failure}", flush=True)
                return False
            spent.append(sum(os.times()[2:4]) - before)
    calls = [float(found) for run in runs for found in re.findall(r"^call (\S+)$", run.messages, re.M)]
    print(
        f"{name:60.59}{statistics.median(run.seconds for run in runs):8.2f}{statistics.median(spent):8.2f}"
        f"{max(run.gigabytes for run in runs):7.2f}{f'{statistics.median(calls):8.3f}' if calls else ''}",
        flush=True,
    )
    return True


def newest_imports(folder: Path) -> list[int]:
    with Workspace(folder / "workspace") as workspace:
        imports = workspace.imports()
    return imports.filter(pl.col("delivery") == pl.col("delivery").max())["import"].drop_nulls().to_list()


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    options, worked = parser.parse_args(), []
    with scratch(options.workspace, options.neo4j) as folder:
        found = samples(folder)
        ids = {kind: values[0] for kind, values in found.items()} | {"cypher": CYPHER}
        write_inputs(folder)
        print(f"{'':60}{'seconds':>8}{'CPU':>8}{'GB':>7}{'call':>8}")
        for job in (*COMMANDS, *METHODS):
            name = f"{'Workspace.' if job in METHODS else ''}{job.line}"
            if not re.search(options.only, name):
                continue
            if "{import" in job.line:
                ids |= {"imports": (imports := newest_imports(folder)), "import": imports[0]}
            if "{doomed" in job.line and "call" in found:
                ids["doomed"] = found["call"].pop()
            if lacking := set(re.findall(r"\{(\w+)", job.line)) - ids.keys():
                print(f"{name:60.59} Not timed: the workspace has no {' or '.join(lacking)}.")
                continue
            if job in METHODS:
                line = ["-c", CALLING.format(workspace=job.apart or "workspace", call=job.line.format(**ids))]
            else:
                line = ["-c", TYPING] if job.line.startswith("users") else [*RINGTRACE]
                line += [word.format(**ids) for word in shlex.split(job.line)]
                line += ["--workspace", job.apart] if job.apart else []
            worked.append(measure(name, job, line, folder, options.repeats))
        if re.search(options.only, "serve"):
            began = time.perf_counter()
            with serving(folder) as (server, _):
                seconds = time.perf_counter() - began
                print(f"{'serve, until its first answer':60}{seconds:8.2f}{'':8}{gigabytes(server):7.2f}")
    if missing := untimed():
        print(f"Not timed, for want of a line in benchmarks/jobs.py: {', '.join(missing)}")
    return not all(worked)


if __name__ == "__main__":
    sys.exit(main())
