"""Recall and precision of identifiers, and leaks of secrets, on invented calls.

    python -m benchmarks.identifiers [--scenes second] [--seed 1] [--calls 2000] [--show 0]

Each call takes the product's own path: turns, masking, then the finders. `--show` prints that many faults.
"""

import argparse
import re
import unicodedata
from collections import defaultdict
from statistics import fmean

import polars as pl

from benchmarks.invented.everyday_calls import everyday_calls
from benchmarks.invented.identifier_calls import SCENES, InventedCall, invent_calls
from ingest.identifiers import find_identifiers
from ingest.transcript import prepare

Tally = dict[tuple[str, str], list[bool]]
_LABEL = re.compile(r"화자 \d:|\s")
_DIGIT = re.compile(r"\d|[공영일삼사오육칠팔구천백십둘셋넷섯곱덟홉]")  # but for 이, which is also the copula
SETS = [*SCENES, "fifth"]


def calls_of(seed: int, count: int, scenes: str) -> list[InventedCall]:
    return invent_calls(seed, count, scenes) if scenes in SCENES else everyday_calls(seed, count)


def measure(calls: list[InventedCall]) -> tuple[Tally, list[str]]:
    """The outcomes of each measure in each group, and a line about each fault."""
    spoken = [re.sub("[⟦⟧]", "", call.text) for call in calls]
    texts, _ = prepare(pl.DataFrame({"text": spoken}).with_row_index("call"))
    rows = find_identifiers(texts).rows_by_key("call", named=True)
    tally: Tally = defaultdict(list)
    faults = []

    def note(name: str, groups: list[str], right: bool, about: object) -> None:
        for group in ("all", *groups):
            tally[name, group].append(right)
        if not right:
            faults.append(f"{name}: {about} in {call.text!r}")

    for call, (name, text) in zip(calls, texts.select("call", "text").iter_rows(), strict=True):
        found = {(row["kind"], row["value"]): row for row in rows.get(name, [])}
        for truth in call.truths:
            row = found.get((truth.kind, truth.value))
            groups = [f"{truth.kind}, {truth.form.partition(':')[0]}"]
            if truth.role:
                groups += [f"form {truth.form}", f"said {truth.delivery}"]
            note("recall", groups, row is not None, truth.value)
            for column in ("role", "bank", "holder"):
                if row and getattr(truth, column):
                    note(column, [], row[column] == getattr(truth, column), (truth.value, row[column]))
        true = {(truth.kind, truth.value) for truth in call.truths}
        for (kind, value), row in found.items():
            form = (
                "typed"
                if re.search(r"[0-9A-Za-z]", text[row["start"] : row["end"]]) or kind == "app"
                else "spoken"
            )
            note("precision", [f"{kind}, {form}"], (kind, value) in true, (kind, value))
        if parts := _parted(call.text, text):
            for secret in parts[1::2]:
                note("secrets wholly masked", [], not _DIGIT.search(secret), repr(text))
            note("calls with nothing else masked", [], "*" not in "".join(parts[::2]), repr(text))
    return tally, faults


def _parted(marked: str, masked: str) -> list[str]:
    """The masked text, cut where secrets begin and end. Empty if a clock time was taken out as a stamp."""
    parts = re.split("[⟦⟧]", _LABEL.sub("", unicodedata.normalize("NFKC", marked)))
    rest, shown = _LABEL.sub("", masked), []
    if len(rest) != sum(map(len, parts)):
        return []
    for part in parts:
        shown.append(rest[: len(part)])
        rest = rest[len(part) :]
    return shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scenes", choices=SETS, default=SETS[-1])
    for option, default in (("--seed", 1), ("--calls", 2000), ("--show", 0)):
        parser.add_argument(option, type=int, default=default)
    options = parser.parse_args()
    tally, faults = measure(calls_of(options.seed, options.calls, options.scenes))
    for (name, group), outcomes in sorted(tally.items()):
        print(f"{name:32}{group:28}{fmean(outcomes):8.3f} of {len(outcomes):,}")
    print(*faults[: options.show], sep="\n")


if __name__ == "__main__":
    main()
