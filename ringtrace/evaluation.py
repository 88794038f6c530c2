"""Running the experiments on a table of labelled calls."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import polars as pl

from ingest.extractor import Extractor
from ingest.transcript import prepare
from models.calls.design import Design, Recipe
from models.calls.examples import Extract, invented_calls
from models.evaluation import audits, report
from models.evaluation.experiments import Tables, experiments
from models.evaluation.suite import Suite
from models.evaluation.trials import Bench
from records.errors import RingtraceError
from ringtrace.learning import labelled_calls
from ringtrace.progress import Progress, silent
from ringtrace.settings import Settings

AUDITS = ("duplicates", "extractor")
FEWEST_GROUPS_OF_A_LABEL = 30


def _new_extract() -> Extract:
    return Extractor(Settings().ringtrace_cues).extract


def evaluate_calls(
    calls: str | Path | pl.DataFrame,
    out: str | Path,
    *,
    only: Sequence[str] = (),
    seeds: int = 5,
    steps: int | None = None,
    encoder: str | Path | None = None,
    fine_tune: bool = False,
    progress: Progress = silent,
) -> dict[str, Tables]:
    """Runs the experiments named in `only`, or all, into the folder `out`, and returns each one's tables."""
    out, table = Path(out), labelled_calls(calls)
    if min(table.filter(label=label)["group"].n_unique() for label in (0, 1)) < FEWEST_GROUPS_OF_A_LABEL:
        raise RingtraceError(
            f"The experiments need at least {FEWEST_GROUPS_OF_A_LABEL} groups of each label."
        )
    if seeds < 1:
        raise RingtraceError("The experiments need at least one seed.")
    if fine_tune and not encoder:
        raise RingtraceError("--fine-tune needs a transformer: give --encoder NAME.")
    progress("Extracting facts", 0, None)
    bench = Bench(table.drop("written"), _new_extract)
    known = experiments(bench.calls, Design(encoder=str(encoder), fine_tune=fine_tune) if encoder else None)
    names = [*known, *AUDITS]
    if unknown := sorted(set(only) - set(names)):
        raise RingtraceError(
            f"No experiment {unknown[0]} can run on these calls. Choose from {', '.join(names)}."
        )
    wanted = only or names

    suite = Suite(bench, _new_extract, out, seeds, steps, progress)
    suite.claim(_fingerprint(table, steps))
    splits = dict.fromkeys(split for experiment in known.values() for split, _ in experiment.cells)
    parts = pl.concat(
        bench.calls.select("name", "group", split.parts(bench.calls, seed))
        .with_row_index()
        .with_columns(split=pl.lit(split.name), seed=seed)
        for split in splits
        for seed in range(seeds)
    ).drop_nulls("part")
    parts.select("split", "seed", "name", "part").write_parquet(out / "splits.parquet")

    results = suite.run({name: experiment for name, experiment in known.items() if name in wanted})
    if "duplicates" in wanted:
        progress("Looking for near duplicates", 0, None)
        results["duplicates"] = {"shares": audits.near_duplicates(bench.ngrams, parts)}
    if "extractor" in wanted:
        written = table.select("name", text="written")
        audit = audits.extractor_audit(written, lambda raw: bench.extract(prepare(raw)[0]))
        results["extractor"] = {"types": audit}
    for name, tables in results.items():
        report.write(name, tables, out)
    return results


def _fingerprint(table: pl.DataFrame, steps: int | None) -> str:
    cues = Extractor(Settings().ringtrace_cues).fingerprint
    settings = repr((version("ringtrace"), cues, Design(), Recipe(), steps))
    return hashlib.sha256((settings + table.write_csv() + invented_calls().write_csv()).encode()).hexdigest()
