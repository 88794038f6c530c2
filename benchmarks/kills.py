"""Kills an import at random moments, runs it to the end, and compares all that it made with a clean run.

    python -m benchmarks.kills --kills 100
    python -m benchmarks.kills --kills 100 --neo4j      starts a server of its own

The import is the demo's invented calls, statements and reports, in small batches so that it commits often.
A kill is SIGKILL to the command, to the graph's process, or to both, at a moment drawn evenly from the clean
run's stages. A trial is up to --in-a-row kills in a new workspace, then a run to the end. A kill counts only
if the import was under way. Needs Linux or macOS.
"""

import argparse
import multiprocessing
import os
import random
import shutil
import sys
import time
from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack, closing, suppress
from importlib import import_module
from itertools import pairwise
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

# Each run is forked from a process that has imported these. Polars' threads would not survive a fork.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["torch", "torch_geometric.nn", "sklearn.mixture", "sklearn.cluster", "neo4j"])
CALLS_A_BATCH = 8
REFUSED = 3  # the exit status of a run that ended with a message, and not with a traceback
COUNTED = ("imports", "sources", "readings", "audit")
GRAPH = ("MATCH (n) WHERE n.id <> 'ringtrace' RETURN n", "MATCH (a)-[r]->(b) RETURN a.id, r, b.id")


def ingest(folder: Path, settings: dict[str, str], stages: Connection) -> None:
    os.environ.update(settings)
    import ringtrace
    from ringtrace import batches, classifiers
    from ringtrace.workspace import DEMO

    batches.MOST_CALLS = CALLS_A_BATCH
    # Loaded now, so that no kill is spent on it.
    for module in ("ingest.readers", "ingest.ledger", "ringtrace.money_scores", "ringtrace.linking"):
        import_module(module)
    model = classifiers.load_classifier(None)
    classifiers.load_classifier = lambda folder: model
    stages.send("Opening")
    try:
        with ringtrace.Workspace(folder, progress=lambda stage, *_: stages.send(stage)) as workspace:
            outcome = workspace.ingest([DEMO / "calls.csv", DEMO / "reports.csv", DEMO / "statements"])
            assert not outcome.refusals, outcome.refusals
            stages.send("Closing")
    except ringtrace.RingtraceError as error:
        print(f"  said: {error}", flush=True)
        sys.exit(REFUSED)


class Run:
    def __init__(self, folder: Path, settings: dict[str, str]) -> None:
        self._stages, sender = FORKS.Pipe(duplex=False)
        self.process = FORKS.Process(target=ingest, args=(folder, settings, sender))
        with closing(sender):
            self.process.start()
        self.began: dict[str, float] = {}  # each stage so far
        self.stage = ""

    def follow(self, until: Collection[str] = (), wait: bool = True) -> None:
        """Read the run's stages, until it has begun one of these or has ended."""
        with suppress(EOFError):
            while self.began.keys().isdisjoint(until) and (wait or self._stages.poll()):
                self.stage = self._stages.recv()
                self.began.setdefault(self.stage, time.perf_counter())

    def owners(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            children = psutil.Process(self.process.pid).children()
            return [child for child in children if "graph.embedded.owner" in child.cmdline()]
        return []

    def ends(self, seconds: float | None = None) -> bool:
        self.process.join(seconds)
        if self.process.exitcode not in (None, 0, REFUSED):
            sys.exit("An import crashed.")
        return self.process.exitcode is not None


class Neo4j:
    def __init__(self, home: Path) -> None:
        from scripts.neo4j import free_port

        self._home, self._port, self._running = home, free_port(), ExitStack()
        self.start()

    def start(self) -> None:
        from scripts.neo4j import server

        _, variables = self._running.enter_context(server(self._home, self._port))
        self.settings = {name.removeprefix("RINGTRACE_TEST_"): value for name, value in variables.items()}

    def close(self) -> None:
        self._running.close()  # with SIGKILL

    def empty(self) -> None:
        from neo4j import GraphDatabase

        uri, *auth = self.settings.values()
        with GraphDatabase.driver(uri, auth=tuple(auth)) as driver:
            driver.execute_query("MATCH (n) DETACH DELETE n")


def outcome(folder: Path) -> dict[str, Any]:
    """`check` goes first, since an export or a query would finish what the import had left undone."""
    import ringtrace
    from casefile.folder import Casefile
    from ringtrace.cli.exports import export

    with ringtrace.Workspace(folder) as workspace:
        found: dict[str, Any] = {"check": workspace.check().rows()}
        for command in export.registered_commands:
            name = command.name or command.callback.__name__
            found[name] = getattr(workspace, name)().rows()
        found["graph"] = [sorted(workspace.query(cypher).rows()) for cypher in GRAPH]
    with Casefile(folder).read() as db:
        return found | {table: db.execute(f"SELECT count(*) FROM {table}").fetchone() for table in COUNTED}


def finish(folder: Path, server: Neo4j | None) -> dict[str, float]:
    """Run the import to its end. Returns how long each stage took."""
    run = Run(folder, server.settings if server else {})
    run.follow()
    if run.ends() and run.process.exitcode:
        sys.exit("An import that was left alone did not finish.")
    times = [*run.began.values(), time.perf_counter()]
    return {stage: end - start for stage, (start, end) in zip(run.began, pairwise(times), strict=True)}


def moments(stages: dict[str, float], count: int, draw: random.Random) -> list[tuple[list[str], float]]:
    """In order: the stages of which any may have begun, and the seconds to wait from then."""
    names = list(stages)
    places = draw.choices(range(len(names)), list(stages.values()), k=count)
    # Kills that share a stage share its time, since each run carries on where the last one stopped.
    return [(names[n:], draw.uniform(0, stages[names[n]] / places.count(n))) for n in sorted(places)]


def trial(
    folder: Path, server: Neo4j | None, plan: list[tuple[tuple[list[str], float], str]]
) -> list[tuple[str, str]]:
    """`plan` has each kill's moment and victim. Returns the stage and victim of those that landed."""
    run, owners, landed = None, [], []
    for (stages, delay), victim in plan:
        run = run or Run(folder, server.settings if server else {})
        run.follow(stages)
        if run.ends(delay):
            if run.process.exitcode == 0:
                break
            run = None
            continue
        # An owner can outlive the command that started it, and serve the next.
        owners = [owner for owner in (*owners, *run.owners()) if owner.is_running()]
        run.follow(wait=False)
        landed.append((run.stage, victim := victim if server or owners else "command"))
        if victim != "graph":
            run.process.kill()
            run.process.join()
            run = None
        if victim != "command":
            for owner in owners:
                with suppress(psutil.NoSuchProcess):
                    owner.kill()
            if server:
                server.close()
                server.start()
    if not (run and run.ends() and run.process.exitcode == 0):
        finish(folder, server)
    return landed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--in-a-row", type=int, default=5)
    parser.add_argument("--neo4j", action="store_true")
    parser.add_argument("--server-every", type=int, default=10, help="one kill in this many is of Neo4j")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.upper().startswith(("NEO4J_", "RINGTRACE_"))]:
        del os.environ[name]
    draw, landed, trials, failures = random.Random(options.seed), Counter[tuple[str, str]](), 0, 0

    def victim(number: int) -> str:
        if not options.neo4j:
            return draw.choice(("command", "graph", "both"))
        return "command" if (number + 1) % options.server_every else draw.choice(("graph", "both"))

    with TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch, "workspace")
        server = stack.enter_context(closing(Neo4j(Path(scratch, "neo4j")))) if options.neo4j else None
        os.environ.update(server.settings if server else {})

        def start_again() -> None:
            shutil.rmtree(folder)
            if server:
                server.empty()

        if server:  # its first import is slow, and no measure of the others
            finish(folder, server)
            start_again()
        stages, clean = finish(folder, server), outcome(folder)
        if clean["check"]:
            sys.exit(f"The clean run has problems: {clean['check']}")
        print(f"A clean run takes {sum(stages.values()):.1f} s.", flush=True)
        while (done := landed.total()) < options.kills:
            start_again()
            drawn = moments(stages, min(options.in_a_row, options.kills - done), draw)
            landed.update(trial(folder, server, [(one, victim(done + n)) for n, one in enumerate(drawn)]))
            found = outcome(folder)
            differing = [name for name in clean if found[name] != clean[name]]
            trials, failures = trials + 1, failures + bool(differing)
            verdict = f"DIFFERS in {', '.join(differing)} {found['check']}" if differing else "the same"
            print(f"Trial {trials}, {landed.total() - done} kills: {verdict}", flush=True)
    for (stage, killed), count in sorted(landed.items()):
        print(f"{stage:34}{killed:10}{count:4}")
    print(f"{landed.total()} kills in {trials} trials, of which {failures} differ from the clean run.")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
