"""Links and rings on the public corpus, and the time to add calls to a small and a large workspace.

python -m benchmarks.rings corpus ../shared/data/calls.csv
python -m benchmarks.rings growth [--large 100000] [--keep DIR]
"""

import argparse
import statistics
import tempfile
import time
from math import comb
from pathlib import Path

import polars as pl

import ringtrace
from benchmarks.invented.calls import invented_calls
from benchmarks.timing import RINGTRACE, timed
from records.holdout import is_set_aside

ADDED, SMALL, REPEATS = 100, 1_000, 3


def corpus(path: Path, folder: Path) -> None:
    truth = pl.read_csv(path).select("group", "source", "label", name="id")
    truth = truth.with_columns(aside=pl.col("group").map_elements(is_set_aside, pl.Boolean))
    with ringtrace.Workspace(folder / "corpus") as workspace:
        workspace.ingest(path)
        calls, links = truth.join(workspace.calls(), on="name"), workspace.links()
    both = pl.concat([links, links.with_columns(name_a="name_b", name_b="name_a")])
    linked = both.select(name="name_a", name_right="name_b").unique()
    for title, part in (("All groups", calls), ("Groups set aside", calls.filter("aside"))):
        twins = part.filter(source="fss-clean").join(part.filter(source="whisper-small"), on="group")
        found = twins.join(linked, on=["name", "name_right"], how="semi")["name"].n_unique()
        phishing, honest = part.filter(label=1), part.filter(label=0)
        strangers = comb(phishing.height, 2) - sum(
            comb(n, 2) for n in phishing.group_by("group").len()["len"]
        )
        ends = linked.join(phishing, on="name").join(
            phishing, left_on="name_right", right_on="name", suffix="_b"
        )
        false = ends.filter(pl.col("group") != pl.col("group_b")).height // 2
        print(title)
        _share("fss-clean calls linked to a whisper-small twin", found, twins["name"].n_unique())
        _share("phishing pairs from different groups that are linked", false, strangers)
        _share("honest calls in a ring", honest["ring"].count(), honest.height)
        _share("honest calls with any link", honest.join(linked, on="name", how="semi").height, honest.height)
    rings = calls.drop_nulls("ring").group_by("ring").agg(pl.len(), pl.col("group").n_unique()).sort("len")
    print(f"{rings.height} rings. The largest, as (ring, calls, groups): {rings.tail(3).reverse().rows()}")
    print("Links:", dict(links["kind"].value_counts(sort=True).rows()))


def growth(large: int, folder: Path) -> None:
    """The added calls come from the same crews as the stored ones, so they touch existing rings."""
    medians = []
    for size in (SMALL, large):
        calls = invented_calls(size + ADDED * (2 * REPEATS + 1)).sample(fraction=1, shuffle=True, seed=0)
        stored, place = folder / f"{size}.csv", folder / str(size)
        calls.head(size).write_csv(stored)
        built = timed(*RINGTRACE, "ingest", stored, "--workspace", place)
        files = []
        for number, part in enumerate(calls[size:].iter_slices(ADDED)):
            files.append(folder / f"{size}-{number}.csv")
            part.write_csv(files[-1])
        whole = [timed(*RINGTRACE, "ingest", file, "--workspace", place).seconds for file in files[:REPEATS]]
        warm = []
        with ringtrace.Workspace(place) as workspace:
            for file in files[REPEATS:]:
                began = time.perf_counter()
                workspace.ingest(file)
                warm.append(time.perf_counter() - began)
        medians.append((statistics.median(whole), statistics.median(warm[1:])))
        print(f"{size:,} calls stored in {built.seconds:.0f} s and {built.gigabytes:.2f} GB.", end=" ")
        print("{} more: {:.2f} s as a command, {:.2f} s in Python".format(ADDED, *medians[-1]), flush=True)
    print("Ratios: {:.2f} and {:.2f}".format(*(late / early for early, late in zip(*medians, strict=True))))


def _share(what: str, count: int, total: int) -> None:
    print(f"  {what}: {count:,} of {total:,} ({count / max(total, 1):.2%})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["corpus", "growth"])
    parser.add_argument("calls", type=Path, nargs="?")
    parser.add_argument("--large", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="Leave the workspaces in this folder.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(exist_ok=True)
        corpus(options.calls, folder) if options.job == "corpus" else growth(options.large, folder)
