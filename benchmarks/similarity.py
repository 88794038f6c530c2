"""Measures call similarity on the corpus, beside TF-IDF cosine, and the cost of adding calls to its index.

    python -m benchmarks.similarity [halves] [folds] [matches] [readings] [growth] [--set-aside]
        [--shared ../shared]

halves   The first 45% of a corrected transcript seeks the last 45% of its Whisper twin.
folds    The same, with the weights learned again for each of four folds of groups. Takes minutes.
matches  Which whole calls get a match, taking the phishing ones as suspect.
readings False duplicates where invented scripts are read word for word, with no names, times or numbers.
growth   Adding 100 generated calls to 1,000 and to 100,000: the mean of five batches in a row.

The groups that are set aside are left out unless --set-aside is given.
"""

import argparse
import statistics
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations, product
from pathlib import Path
from sqlite3 import Connection

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.invented.calls import invented_calls
from benchmarks.timing import SHARED
from casefile import calls as stored
from casefile.folder import Casefile
from casefile.wording import sizes
from models.calls.noise import mishear
from models.links.rings import Groups
from models.similarity.matching import script
from models.similarity.passages import chained
from models.similarity.prior import Prior
from models.similarity.ranking import Ranker
from models.similarity.recordings import Recording
from models.similarity.topics import Topics
from records.frames import CALLS, TURNS
from records.holdout import is_set_aside
from ringtrace import similarity, wording
from scripts.learn_similarity import learn_network, read_calls

PART = 0.45
SHORTEST = 400  # characters, of a twin that is cut in two
FOLDS = 4
SAMPLED_PAIRS = 20_000
VICTIMS, MISHEARD, SCRIPTS = (4, 8, 12, 40, 200), (0.02, 0.05, 0.15), 4


def store(casefile: Casefile, calls: pl.DataFrame) -> list[str]:
    absent = {name: pl.lit(None, dtype) for name, dtype in CALLS.items() if name not in calls.columns}
    with casefile.write() as db:
        stored.add(
            db, calls.with_columns(**absent | {"call": "id", "name": "id"}), pl.DataFrame(schema=TURNS)
        )
    return calls["id"].to_list()


@contextmanager
def workspace() -> Iterator[Casefile]:
    with tempfile.TemporaryDirectory() as folder:
        yield Casefile.create(Path(folder))


def index(db: Connection, ids: list[str]) -> wording.Sketch:
    sketched = wording.sketch(sizes(db, ids), wording.within(db))
    wording.index(db, sketched)
    return sketched


def add(db: Connection, ids: list[str], suspects: set[int]) -> pl.DataFrame:
    """Index these calls, and give their matches."""
    return wording.matches(index(db, ids), lambda _, calls: [*suspects & {*calls}], wording.within(db))


def twins(calls: pl.DataFrame, shortest: int = 0) -> pl.DataFrame:
    """The groups with one corrected and one Whisper transcript. The second's columns end in _right."""
    clean, heard = (
        calls.filter(pl.col("source") == source).filter(
            pl.len().over("group") == 1, pl.col("text").str.len_chars() >= shortest
        )
        for source in ("fss-clean", "whisper-small")
    )
    return clean.join(heard, on="group").sort("group")


def tfidf(texts: list[str]) -> np.ndarray:
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True).fit_transform(texts)
    return (vectors @ vectors.T).toarray()


def cut(pairs: pl.DataFrame) -> list[str]:
    firsts = [text[: int(len(text) * PART)] for text in pairs["text"]]
    return firsts + [text[int(len(text) * (1 - PART)) :] for text in pairs["text_right"]]


def report(name: str, scores: np.ndarray, asked: np.ndarray) -> None:
    """`scores` is [first parts, all parts]. A tie counts against the twin."""
    size = len(scores)
    beaten = (scores >= scores[:, size:].diagonal()[:, None]) & ~np.eye(size, 2 * size, dtype=bool)
    ranks = beaten[asked, size:].sum(axis=1), beaten[asked].sum(axis=1)
    print(
        f"{name:52}" + "".join(f"{np.mean(rank <= top):8.3f}" for rank in ranks for top in (1, 5)), flush=True
    )


def halves(calls: pl.DataFrame) -> None:
    pairs = twins(calls, SHORTEST)
    texts, size = cut(pairs), len(pairs)
    with workspace() as casefile:
        ids = store(casefile, pl.DataFrame({"id": [str(i) for i in range(2 * size)], "text": texts}))
        with casefile.write() as db:
            index(db, ids)
            found = similarity.similar(db, ids[:size], 2 * size).cast({"call": pl.Int64, "other": pl.Int64})
    scores = np.full((size, 2 * size), -np.inf)
    scores[found["call"], found["other"]] = -found["rank"]
    print(f"Among {size} last parts: first hit and top five, then both with the other first parts left in.")
    aside, peer = pairs["aside"].to_numpy(), tfidf(texts)[:size]
    for name, asked in (("development queries (learned from)", ~aside), ("set-aside queries", aside)):
        if asked.any():
            report(f"{asked.sum()} {name}, TF-IDF", peer, asked)
            report(f"{asked.sum()} {name}, ringtrace", scores, asked)


def folds(calls: pl.DataFrame) -> None:
    calls = calls.filter(~pl.col("aside"))
    calls = calls.with_columns(
        fold=pl.Series([zlib.crc32(group.encode()) % FOLDS for group in calls["group"]])
    )
    pairs = twins(calls, SHORTEST)
    texts, size = cut(pairs), len(pairs)
    scores = np.zeros((size, 2 * size))
    for fold in range(FOLDS):
        taught, asked = calls.filter(pl.col("fold") != fold), (pairs["fold"] == fold).to_numpy()
        prior = Prior.learn(taught)
        voices = Ranker(texts, learn_network(taught, prior), prior, Topics.learn(taught)).voices
        scores[asked] = np.array([voice.strengths for voice in voices[:size]])[asked]
    report(f"{size} development queries, TF-IDF", tfidf(texts)[:size], np.arange(size))
    report(f"{size} development queries, cross-validated", scores, np.arange(size))


def matches(calls: pl.DataFrame) -> None:
    phishing = calls.filter(pl.col("label") == 1)
    suspects = set(phishing["id"])
    with workspace() as casefile:
        ids = store(casefile, calls)
        with casefile.write() as db:
            began = time.process_time()
            found = add(db, ids, set(stored.numbers(db, list(suspects))))
            seconds = time.process_time() - began
            (size,) = db.execute("SELECT sum(length(postings)) FROM wording_blocks").fetchone()
    print(
        f"{len(ids):,} calls: {seconds:.1f} s of CPU, {len(found):,} matches, an index of {size / 1e6:.1f} MB"
    )
    kinds = {frozenset((a, b)): kind for a, b, kind in found.select("a", "b", "kind").iter_rows()}
    group, place = dict(calls.select("id", "group").iter_rows()), {x: i for i, x in enumerate(phishing["id"])}
    apart = np.triu(phishing["group"].to_numpy()[:, None] != phishing["group"].to_numpy())
    cosines = tfidf(phishing["text"].to_list())
    threshold = np.quantile(cosines[apart], 0.99)
    for (aside,), pairs in twins(calls).sort("aside").group_by("aside", maintain_order=True):
        ends = pairs.select("id", "id_right").rows()
        got = [kinds.get(frozenset(pair)) for pair in ends]
        peer = np.mean([cosines[place[a], place[b]] > threshold for a, b in ends])
        print(
            f"{len(got)} {'set-aside' if aside else 'development'} twins: "
            f"{1 - got.count(None) / len(got):.1%} match, {got.count('duplicate') / len(got):.1%} as "
            f"duplicates; TF-IDF, at 1% of other pairs, finds {peer:.1%}"
        )
    copies = Groups()
    for a, b in found.filter(kind="duplicate").select("a", "b").iter_rows():
        copies.join(a, b)
    for (aside,), part in phishing.sort("aside").group_by("aside", maintain_order=True):
        within = [pair for each in part.partition_by("group") for pair in combinations(each["id"], 2)]
        print(
            f"Phishing pairs within {'set-aside' if aside else 'development'} groups: "
            f"{sum(copies.count(pair) == 1 for pair in within):,} of {len(within):,} are joined by duplicates"
        )
    strangers = [kind for (a, b), kind in kinds.items() if {a, b} <= suspects and group[a] != group[b]]
    print(
        f"Phishing pairs from different groups: {len(strangers) / apart.sum():.2%} match, "
        f"{strangers.count('duplicate')} of {apart.sum():,} as duplicates"
    )
    read = [Recording(text) for text in phishing["text"]]
    sample = np.random.default_rng(0).permutation(np.argwhere(apart))[:SAMPLED_PAIRS]
    shared = chained([(read[i], read[j]) for i, j in sample], Prior.shipped())
    share = np.mean([script(chains) is not None for chains in shared])
    print(f"  {share:.2%} of a sample would match as scripts if a call kept all its matches")
    for (source,), honest in (
        calls.filter(pl.col("label") == 0).sort("source").group_by("source", maintain_order=True)
    ):
        own = set(honest["id"])
        any_, other = (
            {call for pair in kinds if wanted(*pair) for call in pair & own}
            for wanted in (lambda a, b: True, lambda a, b: group[a] != group[b])
        )
        print(f"Honest calls, {source}: {len(any_)} of {len(own):,} match, {len(other)} outside their group")


def readings() -> None:
    rng = np.random.default_rng(0)
    scams = invented_calls(1_000, truth=True).drop_nulls("crew").unique("crew", maintain_order=True)
    # Only the first and last turns name anyone.
    scripts = ["\n".join(text.splitlines()[1:-1]) for text in scams["text"][:SCRIPTS]]
    for victims in VICTIMS:
        lost = 0
        for text, rate in product(scripts, MISHEARD):
            calls = pl.DataFrame({"text": [mishear(text, rate, rng) for _ in range(victims)]})
            with workspace() as casefile:
                ids = store(casefile, calls.with_row_index("id").cast(pl.String))
                with casefile.write() as db:
                    found, copies = add(db, ids, set()), Groups()
            for a, b in found.select("a", "b").iter_rows():
                copies.join(a, b)
            lost += victims - copies.count(ids)
        print(f"Read to {victims}: {lost} of {victims * SCRIPTS * len(MISHEARD):,} victims are hidden")


def growth() -> None:
    means = []
    for size in (1_000, 100_000):
        calls = invented_calls(size + 500, truth=True).rename({"start_time": "at"})
        with workspace() as casefile:
            ids, seconds = store(casefile, calls), []
            with casefile.write() as db:
                index(db, ids[:size])
                suspects = set(stored.numbers(db, calls.drop_nulls("crew")["id"].to_list()))
            for first in range(size, len(ids), 100):
                began = time.process_time()
                with casefile.write() as db:
                    add(db, ids[first : first + 100], suspects)
                seconds.append(time.process_time() - began)
            with casefile.read() as db:
                (held,) = db.execute("SELECT sum(length(postings)) FROM wording_blocks").fetchone()
        means.append(statistics.mean(seconds))
        print(
            f"100 calls added to {size:,}: {means[-1]:.3f} s of CPU, an index of {held / 1e6:.1f} MB",
            flush=True,
        )
    print(f"{means[1] / means[0]:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measures", nargs="*", default=["halves", "matches"])
    parser.add_argument("--set-aside", action="store_true")
    parser.add_argument("--shared", type=Path, default=SHARED)
    options = parser.parse_args()
    on_corpus = {"halves": halves, "folds": folds, "matches": matches}
    invented = {"readings": readings, "growth": growth}
    if unknown := set(options.measures) - {*on_corpus, *invented}:
        parser.error(f"unknown measure: {', '.join(sorted(unknown))}")
    for name in options.measures:
        if name in invented:
            invented[name]()
    if not (wanted := [on_corpus[name] for name in options.measures if name in on_corpus]):
        return
    if not (corpus := options.shared / "data" / "calls.csv").exists():
        parser.exit(0, f"Skipped: calls.csv is not in {options.shared}.\n")
    calls = read_calls(corpus)
    calls = calls.with_columns(aside=pl.Series([is_set_aside(group) for group in calls["group"]]))
    for measure in wanted:
        measure(calls if options.set_aside else calls.filter(~pl.col("aside")))


if __name__ == "__main__":
    main()
