"""Taking evidence in, and scoring it again."""

from pathlib import Path
from typing import TYPE_CHECKING

from casefile.folder import Casefile
from records.errors import RingtraceError
from ringtrace.paths import Paths, as_paths
from ringtrace.workspace.opened import Opened

if TYPE_CHECKING:
    from ingest.readers import Password
    from ringtrace.pipeline import Ingested


class Intake(Opened):
    def ingest(
        self,
        paths: Paths,
        *,
        model: str | Path | None = None,
        transfer_model: str | Path | None = None,
        password: "Password | None" = None,
        minimal: bool = False,
    ) -> "Ingested":
        """Store and score the calls, transfers and reports here. What cannot be read is in `.refusals`.

        A model stays in force until another is given. "shipped" names the shipped one.
        `password` opens locked workbooks and zips: it is one for them all, or a function of the file's path.
        `minimal` makes a new workspace one that keeps only types, scores and keyed hashes, for good.
        """
        casefile = Casefile.create(self.path, minimal=minimal, key=self._settings.key())
        if casefile.invented:
            raise RingtraceError(f"{self.path} holds the demo's invented case. Name another --workspace.")
        with self._pipeline(casefile) as pipeline:
            return pipeline.ingest(as_paths(paths), model, _folder(transfer_model), password)

    def rescore(
        self,
        *,
        model: str | Path | None = None,
        transfer_model: str | Path | None = None,
        refit: bool = False,
    ) -> int:
        """Score every call and transfer again. Returns the number of calls.

        Facts are found again if the cues have changed. The mixture is fitted again, unless a
        `transfer_model` is given now or was earlier; `refit` drops an earlier one.
        """
        if refit and transfer_model:
            raise RingtraceError("Either give a transfer model or refit the workspace's own, not both.")
        with self._pipeline(Casefile(self.path)) as pipeline:
            return pipeline.rescore(model, _folder(transfer_model), refit)


def _folder(model: str | Path | None) -> Path | None:
    return Path(model).resolve() if model else None
