"""Time and peak memory of every command and Python call, each in a process of its own.

    python -m benchmarks.commands [WORKSPACE] [--neo4j] [--repeats 3] [--only REGEX] [--workspace-only]

What only reads is repeated, and its median is given. CPU time and memory include the graph's owner, and leave
out a Neo4j server. From Python, `call` is the call alone, with what it imports on first use. Imports,
training and evaluation get small invented files, so only a larger workspace shows how the rest grows.
"""

import os
import re
import shlex
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl
from typer.main import get_command

import ringtrace
from benchmarks import jobs
from benchmarks.invented.calls import invented_calls
from benchmarks.jobs import CYPHER, Job
from benchmarks.pages import held, serving
from benchmarks.scratch import UNKNOWN_COLUMNS, UNKNOWN_TABLE, arguments, samples, scratch, write_new_evidence
from benchmarks.timing import RINGTRACE, Run, timed
from ringtrace.cli import app
from ringtrace.workspace import Workspace

METHOD, FUNCTION = "Workspace.", "ringtrace."
# `users` reads a password from standard input.
TYPING = "import io, sys; sys.stdin = io.StringIO('only for timing'); from ringtrace.cli import main; main()"
CALLING = """
import sys, time
from ringtrace import {name}
began = time.perf_counter()
{statement}
print("call", time.perf_counter() - began, file=sys.stderr)
"""


def listed(workspace_only: bool = False) -> list[tuple[str, Job]]:
    """Each job, after what its name begins with: nothing for a command."""
    groups = [("", jobs.COMMANDS), (METHOD, jobs.METHODS)]
    if not workspace_only:
        groups += [("", jobs.OTHER_COMMANDS), (METHOD, jobs.OTHER_METHODS), (FUNCTION, jobs.FUNCTIONS)]
    return [(kind, job) for kind, group in groups for job in group]


def untimed() -> list[str]:
    """The commands and calls that have no job. `serve` is timed apart, and every method's job closes."""

    def leaves(command: Any, path: str) -> Iterator[str]:
        for name, inner in command.commands.items():
            yield from leaves(inner, f"{path}{name} ") if hasattr(inner, "commands") else [f"{path}{name}"]

    names = [
        *leaves(get_command(app), ""),
        *(METHOD + name for name in dir(Workspace) if name[0] != "_" and callable(getattr(Workspace, name))),
        *(FUNCTION + name for name in ringtrace.__all__ if name.islower()),
    ]
    lines = ["serve", f"{METHOD}serve", f"{METHOD}close", *(kind + job.line for kind, job in listed())]
    return [name for name in names if not any(re.match(rf"{name}\b", line) for line in lines)]


def python_line(kind: str, job: Job, ids: dict[str, Any]) -> list[str]:
    if not kind:
        program = ["-c", TYPING] if job.line.startswith("users") else RINGTRACE
        words = [word.format(**ids) for word in shlex.split(job.line)]
        return [*program, *words, *(["--workspace", job.apart] if job.apart else [])]
    call = job.line.format(**ids)
    if kind == FUNCTION:
        return ["-c", CALLING.format(name=call.partition("(")[0], statement=call)]
    opened = f"with Workspace({job.apart or 'workspace'!r}) as workspace: workspace.{call}"
    return ["-c", CALLING.format(name="Workspace", statement=opened)]


def write_inputs(folder: Path) -> None:
    for seed in (1001, 1002):
        write_new_evidence(folder, seed)
    write_new_evidence(folder, 1004, 1, 2_000)
    calls = invented_calls(200, 1003, truth=True)
    calls.select("text", label=pl.col("crew").is_not_null().cast(int)).write_csv(folder / "labelled.csv")
    label = np.arange(10_000) % 50 == 0
    table = pl.DataFrame(np.random.default_rng(0).normal(3 * label[:, None], size=(len(label), 8)))
    table.filter(~label).write_csv(folder / "normal.csv")
    table.with_columns(label=label.astype(int)).write_csv(folder / "transactions.csv")
    (folder / "unknown.csv").write_text(UNKNOWN_TABLE)


def measure(name: str, job: Job, line: list[str], folder: Path, repeats: int) -> bool:
    """Whether it worked."""
    # A Neo4j database serves one workspace, so a second one has the embedded graph.
    embedded = dict.fromkeys(("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD") if job.apart else (), "")
    try:
        with patch.dict(os.environ, embedded):
            run = Run.typical([timed(*line, folder=folder) for _ in range(repeats if job.reads else 1)])
    except SystemExit as failure:
        print(f"{name:60.59} FAILED\n{failure}", flush=True)
        return False
    calls = [float(found) for found in re.findall(r"^call (\S+)$", run.messages, re.M)]
    call = f"{statistics.median(calls):8.3f}" if calls else ""
    print(f"{name:60.59}{run.seconds:8.2f}{run.cpu:8.2f}{run.gigabytes:7.2f}{call}", flush=True)
    return True


def newest_imports(folder: Path) -> list[int]:
    with Workspace(folder / "workspace") as workspace:
        imports = workspace.imports()
    return imports.filter(pl.col("delivery") == pl.col("delivery").max())["import"].drop_nulls().to_list()


def main() -> bool:
    parser = arguments(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--workspace-only", action="store_true", help="only what depends on the workspace")
    options, worked = parser.parse_args(), []
    with scratch(options.workspace, options.neo4j) as folder:
        found = samples(folder)
        ids = {kind: values[0] for kind, values in found.items()}
        ids |= {"cypher": CYPHER, "columns": UNKNOWN_COLUMNS, "text": invented_calls(1)["text"].item()}
        write_inputs(folder)
        print(f"{'':60}{'seconds':>8}{'CPU':>8}{'GB':>7}{'call':>8}")
        for kind, job in listed(options.workspace_only):
            name = kind + job.line
            if not re.search(options.only, name):
                continue
            if "{import" in job.line:
                ids |= {"imports": (imports := newest_imports(folder)), "import": imports[0]}
            if "{doomed" in job.line and "call" in found:
                ids["doomed"] = found["call"].pop()
            if lacking := set(re.findall(r"\{(\w+)", job.line)) - ids.keys():
                print(f"{name:60.59} Not timed: the workspace has no {' or '.join(lacking)}.")
                continue
            worked.append(measure(name, job, python_line(kind, job, ids), folder, options.repeats))
        if re.search(options.only, "serve"):
            began = time.perf_counter()
            with serving(folder) as (server, _):
                seconds = time.perf_counter() - began
                print(f"{'serve, until its first answer':60}{seconds:8.2f}{'':8}{held(server):7.2f}")
    if missing := untimed():
        print(f"Not timed, for want of a line in benchmarks/jobs.py: {', '.join(missing)}")
    return not all(worked)


if __name__ == "__main__":
    sys.exit(main())
