"""How often calls hold a persona or a story's detail, and how well those tell twins from strangers.

    python -m benchmarks.details [calls.csv] [--set-aside]

Twins are an `fss-clean` and a `whisper-small` call of one group. Strangers are phishing calls of different
groups, though one crew may have made both. The rules were written on the groups that are not set aside.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from benchmarks.invented.namings import CRIME, DECOYS, invented_namings
from benchmarks.timing import SHARED
from ingest.details import find_details, sounds
from ingest.transcript import prepare
from records.holdout import is_set_aside

KINDS = ["persona", "suspect", "case", "place"]
STRONG = 0.8
_CHOSEN = sounds.GROUPS
FOLDINGS = {
    "none": {},
    "without ㅓㅗ and ㅕㅛ": _CHOSEN | {"vowels": "ㅐㅔㅒㅖ ㅚㅙㅞ ㅣㅢㅟ"},
    "chosen": _CHOSEN,
    "with ㅜ and ㅡ too": _CHOSEN | {"vowels": "ㅐㅔㅒㅖ ㅚㅙㅞ ㅣㅢㅟ ㅓㅗㅜㅡ ㅕㅛㅠ"},
    "with ㅇㅎ too": _CHOSEN | {"initials": _CHOSEN["initials"] + " ㅇㅎ"},
}
_TWINS = (pl.col("group") == pl.col("group_b")) & (
    pl.concat_list("source", "source_b").list.sort().list.join(" ") == "fss-clean whisper-small"
)
_STRANGERS = pl.col("group") != pl.col("group_b")


def pairs(mentions: pl.DataFrame) -> pl.DataFrame:
    """Each pair of calls that share a key, with the noisy-or of all that they share."""
    keyed = mentions.drop_nulls("key").select("call", "group", "source", "kind", "key", "weight")
    shared = keyed.join(keyed, on=["kind", "key"], suffix="_b").filter(pl.col("call") < pl.col("call_b"))
    return shared.group_by("call", "call_b", "group", "group_b", "source", "source_b").agg(
        strength=1 - (1 - pl.min_horizontal("weight", "weight_b")).product()
    )


def coverage(calls: pl.DataFrame, mentions: pl.DataFrame) -> None:
    scams = calls.filter(label=1).drop("text")
    every = scams.join(scams, how="cross", suffix="_b").filter(pl.col("call") < pl.col("call_b"))
    twins, strangers = every.filter(_TWINS).height, every.filter(_STRANGERS).height
    honest = calls.height - scams.height
    print(f"{scams.height:,} phishing and {honest:,} honest calls, {twins} twins, {strangers:,} strangers")
    print(f"{'':12}{'phishing':>10}{'honest':>10}{'twins':>10}{'strangers':>10}  twins with a key each")
    for name, kinds in [*((kind, [kind]) for kind in KINDS), ("any", KINDS)]:
        chosen = mentions.filter(pl.col("kind").is_in(kinds))
        found = pairs(chosen.filter(label=1))
        keyed = chosen.drop_nulls("key")["call"].implode()
        both = every.filter(_TWINS, pl.col("call").is_in(keyed), pl.col("call_b").is_in(keyed)).height
        print(
            f"{name:12}{chosen.filter(label=1)['call'].n_unique() / scams.height:10.1%}"
            f"{chosen.filter(label=0)['call'].n_unique() / honest:10.2%}"
            f"{found.filter(_TWINS).height / twins:10.1%}{found.filter(_STRANGERS).height / strangers:10.3%}"
            f"  {found.filter(_TWINS).height} of {both} share one"
        )
    strong = pairs(mentions.filter(label=1)).filter(pl.col("strength") >= STRONG)
    shares = (
        f"{strong.filter(_TWINS).height / twins:10.1%}{strong.filter(_STRANGERS).height / strangers:10.3%}"
    )
    print(f"{f'{STRONG} and over':32}{shares}")


def foldings(mentions: pl.DataFrame) -> None:
    name = pl.col("value").str.split(" ")
    people = mentions.filter(pl.col("kind").is_in(KINDS[:2])).drop_nulls("key")
    people = people.with_columns(name=pl.coalesce(name.list.get(-2, null_on_oob=True), name.list.last()))
    print(f"\n{'pairs that share a name':32}{'twins':>10}{'strangers':>10}")
    for title, groups in FOLDINGS.items():
        table = sounds.table(groups)
        found = pairs(people.with_columns(key=pl.Series([name.translate(table) for name in people["name"]])))
        print(f"{title:32}{found.filter(_TWINS).height:10}{found.filter(_STRANGERS).height:10}")


def spread(mentions: pl.DataFrame) -> None:
    keyed = mentions.drop_nulls("key").with_columns(groups=pl.col("group").n_unique().over("kind", "key"))
    print("\nKeys by the number of groups that share them")
    for kind in KINDS:
        counts = Counter(keyed.filter(kind=kind).unique("key")["groups"])
        print(f"{kind:12}" + ", ".join(f"{groups}: {keys}" for groups, keys in sorted(counts.items())))
    print("\nLargest components, in groups, when a key's weight halves with each N groups past the third")
    for halving in (np.inf, 20, 10, 5):
        rarity = 0.5 ** ((pl.col("groups").cast(pl.Int64) - 3).clip(0) / halving)
        found = pairs(keyed.with_columns(pl.col("weight") * rarity)).filter(_STRANGERS)
        for bar in (STRONG, 0.5):
            print(f"N = {halving:<5} at {bar}: {_components(found.filter(pl.col('strength') >= bar))}")


def _components(links: pl.DataFrame) -> str:
    groups, ends = np.unique(links.select("group", "group_b").to_numpy().astype(str), return_inverse=True)
    if not len(groups):
        return "none"
    joined = coo_array((np.ones(links.height), tuple(ends.reshape(-1, 2).T)), shape=(len(groups),) * 2)
    sizes = sorted(np.bincount(connected_components(joined, directed=False)[1]).tolist(), reverse=True)
    return f"{sizes[:6]} of {len(sizes)}"


def invented() -> None:
    namings = list(invented_namings(3000, seed=1))
    texts = [naming.text for naming in namings] + [f"{decoy} {CRIME}" for decoy in DECOYS]
    found = find_details(pl.DataFrame({"call": list(map(str, range(len(texts)))), "text": texts}))
    right: Counter[str] = Counter()
    wrong = decoys = 0
    for call, kind, value in found.select(pl.col("call").cast(pl.Int64), "kind", "value").iter_rows():
        if call >= len(namings):
            decoys += 1
        elif kind == namings[call].kind and namings[call].name in value.split():
            right[kind] += 1
        else:
            wrong += 1
    for kind, total in Counter(naming.kind for naming in namings).items():
        print(f"Invented sentences: {right[kind] / total:.1%} of {total:,} {kind}s found")
    print(f"{wrong} wrong names in them, and {decoys} names in {len(DECOYS)} decoys\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("calls", nargs="?", type=Path, default=SHARED / "data" / "calls.csv")
    parser.add_argument("--set-aside", action="store_true", help="measure on the groups kept for reporting")
    options = parser.parse_args()
    invented()
    if not options.calls.exists():
        parser.exit(0, f"Skipped: {options.calls} is absent.\n")
    calls = pl.read_csv(options.calls, schema_overrides={"id": pl.String, "group": pl.String})
    calls = calls.filter(pl.Series(map(is_set_aside, calls["group"])) == options.set_aside)
    calls = calls.rename({"id": "call"})
    texts = prepare(calls)[0]
    began = time.process_time()
    mentions = find_details(texts)
    print(
        f"{time.process_time() - began:.2f} s of CPU for {texts['text'].str.len_chars().sum():,} characters"
    )
    mentions = mentions.join(calls.drop("text"), on="call")
    coverage(calls, mentions)
    foldings(mentions.filter(label=1))
    spread(mentions.filter(label=1))


if __name__ == "__main__":
    main()
