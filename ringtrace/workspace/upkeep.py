"""Checking, rebuilding, backing up and restoring."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from casefile import audit, erasures, inspection, scores
from casefile.folder import DATABASE, Casefile
from casefile.inspection import Problem
from records.errors import RingtraceError
from ringtrace.minimal.typed import disguise_of
from ringtrace.workspace.opened import Opened

PROBLEMS = pl.Schema(dict.fromkeys(("part", "problem", "remedy"), pl.String()))


class Upkeep(Opened):
    def check(self) -> pl.DataFrame:
        """part, problem and remedy of all that is wrong. Mends nothing, and waits for a running import."""
        casefile = Casefile(self.path)
        self._progress("Checking the casefile", 0, None)
        problems, damaged = inspection.modes(casefile), set()
        for path in casefile.databases():
            if damage := inspection.database(path):
                damaged.add(path.name)
            problems += damage or inspection.audit_log(path)
        if DATABASE not in damaged:  # or else it is no measure of the rest
            problems += self._check_evidence(casefile)
            with self._locked(casefile):
                problems += self._check_graph(casefile)
        try:
            disguise_of(casefile)
        except RingtraceError as error:
            problems.append(Problem("key", str(error), "Without it, nothing can be imported or looked up."))
        return _table(problems)

    def rebuild(self) -> None:
        """Make the graph anew from the casefile, in whichever store the settings name."""
        from ringtrace.erasure import leftovers

        casefile = Casefile(self.path)
        with self._pipeline(casefile) as pipeline:
            self._graph(casefile).clear()
            leftovers.purge_graph(casefile, self._graph(casefile))
            pipeline.fill()
            leftovers.purge_files(casefile, self._progress)
            with casefile.write() as db:
                audit.log(db, "rebuild", {"store": "neo4j" if self._address(casefile) else "embedded"})

    def backup(self, file: str | Path) -> pl.DataFrame:
        """Write a new file. Returns, as `check` does, what was missing or damaged; the rest is saved."""
        from casefile import backups

        target = Path(file).expanduser()
        return _table(backups.back_up(Casefile(self.path), target, partial(self._progress, "Backing up")))

    def restore(self, file: str | Path) -> pl.DataFrame:
        """Make this workspace, which must not exist yet, from a backup, and build its graph.

        If the store cannot take the graph, the workspace is whole without it, and the result says why.
        """
        from casefile import restoring

        restoring.restore(Path(file).expanduser(), self.path, partial(self._progress, "Restoring"))
        try:
            self.rebuild()
        except RingtraceError as error:
            problem = f"The graph is not built. {error}"
            return _table([Problem("graph", problem, "Then run `ringtrace rebuild`.")])
        return _table([])

    def _check_evidence(self, casefile: Casefile) -> list[Problem]:
        def faults() -> list[Problem]:
            with casefile.read() as db:
                expected = inspection.originals(db)
            return list(inspection.evidence(casefile.evidence, expected))

        self._progress("Checking evidence", 0, None)
        if not faults():  # the usual case, which holds up no other command
            return []
        with self._locked(casefile):  # a file may only have been erased meanwhile
            return faults()

    def _check_graph(self, casefile: Casefile) -> Iterator[Problem]:
        from graph import census
        from ringtrace.checking import REBUILD, compare

        with casefile.read() as db:
            if erasures.unfinished(db):
                stopped = "An erasure was cut short, so files may still hold what it removed."
                yield Problem("casefile", stopped, "Run `ringtrace rebuild`.")
            elif scores.unfinished(db):
                waiting = "Calls wait to be scored or linked, after an interruption or an upgrade."
                yield Problem("casefile", waiting, "Run the command again, or else `ringtrace rescore`.")
            try:
                if census.exists(casefile.graph, self._address(casefile)):
                    yield from compare(db, self._graph(casefile), self._progress)
                elif inspection.originals(db):
                    yield Problem("graph", "There is no sound graph.", REBUILD)
            except RingtraceError as error:
                yield Problem(
                    "graph", f"The graph cannot be checked. {error}", "Then run `ringtrace rebuild`."
                )


def _table(problems: list[Problem]) -> pl.DataFrame:
    return pl.DataFrame([vars(problem) for problem in problems], PROBLEMS)
