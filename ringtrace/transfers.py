"""Training a transfer model on normal traffic, for workspaces that hold too little of their own."""

from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl

from ingest.ledger import reconcile_files
from ingest.readers import Refusal, SourceFile, read
from models.transfers.behaviour import FEWEST_ACCOUNTS, FEWEST_TRANSFERS, Behaviour, reported_payees
from records.errors import RingtraceError
from ringtrace.folders import unused
from ringtrace.paths import Paths, as_paths
from ringtrace.progress import Progress, silent
from ringtrace.settings import Settings


def train_transfers(
    paths: Paths,
    out: str | Path,
    *,
    workspace: str | Path | None = None,
    on_refusal: Callable[[Refusal], object] | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """Trains a model into the folder `out`, and returns what it makes of the transfers that it was given.

    `workspace` lends its saved layouts. An unreadable file or row raises RingtraceError, unless
    `on_refusal` is there to be given it.
    """
    out = unused(out)

    def files() -> Iterator[SourceFile]:
        for found in read(as_paths(paths), Settings().workspace(workspace) / "layouts"):
            if isinstance(found, SourceFile) and found.calls.height:
                found = Refusal(found.path, "it holds calls, not statements or transfers")
            for refusal in [found] if isinstance(found, Refusal) else found.refusals:
                if on_refusal is None:
                    raise RingtraceError(str(refusal))
                on_refusal(refusal)
            if isinstance(found, SourceFile):
                yield found

    progress("Reading", 0, None)
    ledger = reconcile_files(files())
    transfers, accounts = ledger.transfers, ledger.accounts
    progress("Training", 0, None)
    model = Behaviour.fit(transfers, accounts, reported_payees(transfers))
    if model is None:
        raise RingtraceError(
            f"Too little normal traffic among the {transfers.height:,} transfers read. A model needs "
            f"{FEWEST_TRANSFERS} transfers or withdrawals, in {FEWEST_ACCOUNTS} accounts that no report "
            "names and that do not behave as mules do."
        )
    scores = model.score(transfers, accounts)
    model.save(out)
    return scores.select(
        version=pl.lit(model.version),
        transfers=pl.len(),
        accounts=accounts["since"].count(),
        flagged=pl.col("flagged").sum(),
        not_scored=pl.col("score").null_count(),
    )
