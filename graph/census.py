"""Compares what a graph holds with what it should, a range of ids at a time so that memory stays bounded.

Each part is read by graph/cypher/check/<part>.cypher. The ranges must together cover every possible id.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from graph.cypher import statement
from graph.ledger import ledger_rows
from graph.rows import call_rows, score_rows
from graph.store import GraphStore, Neo4jAddress
from graph.ties import tie_rows
from graph.tokens import headings, tokenise
from records.frames import CallBatch, Scoring
from records.links import Ties
from records.money import Ledger

# Below and above every id.
ALL_MEMBERS = ("", "\U0010ffff")
ALL_TRANSFERS = (-(2**62), 2**62)


@dataclass
class Difference:
    """`example` is the id of one that differs, or those of an edge's ends."""

    missing: int = 0
    altered: int = 0
    extra: int = 0
    example: str = ""


def columns(part: str) -> list[str]:
    names = headings(tokenise(statement(f"check/{part}")))
    return [name.rpartition(".")[2] for name in names]


def exists(folder: Path, neo4j: Neo4jAddress | None) -> bool:
    """Whether there is a graph here, since opening a store would make one."""
    if neo4j is None:
        from graph.embedded.files import GRAPH, SUSPECT

        return (folder / GRAPH).exists() and not (folder / SUSPECT).exists()
    from neo4j import GraphDatabase

    from graph.neo4j.server import driver_settings, explained

    with (
        explained(neo4j),
        GraphDatabase.driver(**driver_settings(neo4j)) as driver,
        driver.session() as session,
    ):
        return session.run(statement("marker")).single() is not None


class Census:
    def __init__(self, store: GraphStore) -> None:
        self._store = store
        self._seen: Counter[str] = Counter()
        self._differences: dict[str, Difference] = {}

    def calls(self, batch: CallBatch, scoring: Scoring, first: str, last: str) -> None:
        """These are all the calls whose ids are from `first` to before `last`, and their scores."""
        rows, scores = call_rows(batch), score_rows(scoring)

        def scored(name: str, *key: str) -> pl.DataFrame:
            return rows[name].join(scores[name].drop("call"), key, "left")

        expected = {
            "calls": scored("Call", "id"),
            "facts": scored("Fact", "id"),
            "entities": rows["Entity"],
            "subjects": rows["SUBJECT"],
            "objects": rows["OBJECT"],
            "qualifiers": scored("QUALIFIED_BY", "source", "target").join(
                rows["Qualifier"], left_on="target", right_on="id"
            ),
        }
        for part, frame in expected.items():
            self._compare(part, [frame], first=first, last=last)

    def ties(self, ties: Ties, first: str, last: str, pending: Collection[str]) -> None:
        """The links and rings of `pending` members are passed over: a person has just changed them."""
        rows = tie_rows(ties, self._store)

        def edges(name: str) -> list[pl.DataFrame]:
            return [frame for (kind, _, _), frame in rows.edges.items() if kind == name]

        starts_here = pl.col("source").is_between(pl.lit(first), pl.lit(last), "left")
        expected = {
            "reports": [rows.nodes["Report"]] if "Report" in rows.nodes else [],
            "namings": edges("NAMES"),
            "references": edges("REFERS_TO"),
        }
        for part, frames in expected.items():
            self._compare(part, frames, first=first, last=last)
        settled = ~pl.any_horizontal(pl.col("source", "target").is_in(list(pending)))
        for part, name in (("links", "LINKED"), ("rings", "IN_RING")):
            self._compare(part, edges(name), starts_here & settled, first=first, last=last)

    def transfers(self, ledger: Ledger, first: int, last: int) -> None:
        rows = ledger_rows(ledger, None)
        self._compare("transfers", list(rows.transfers.values()), first=first, last=last)
        self._compare("parties", [rows.nodes["Party"]], first=first, last=last)

    def accounts(self, ledger: Ledger) -> None:
        self._compare("accounts", [ledger_rows(ledger, None).nodes["Account"]])

    def differences(self) -> dict[str, Difference]:
        """By part, once every range has been compared. What no range reached is extra."""
        schema = pl.Schema({"part": pl.String(), "total": pl.Int64()})
        for part, total in self._store.fetch("check/totals", {}, schema).iter_rows():
            if (strays := total - self._seen[part]) > 0:
                self._differences.setdefault(part, Difference()).extra += strays
        return self._differences

    def _compare(self, part: str, frames: list[pl.DataFrame], *only: pl.Expr, **bounds: str | int) -> None:
        names = columns(part)
        expected = pl.concat(frame.select(names) for frame in frames or [_nothing(part)])
        # Integers as wide as the graph's, so that no stored value is too large to read.
        expected = expected.with_columns(pl.col(pl.Int32).cast(pl.Int64))
        found = self._store.fetch(f"check/{part}", bounds, expected.schema)
        self._seen[part] += found.height
        if only:
            expected, found = expected.filter(only), found.filter(only)
        key = ["id"] if "id" in names else ["source", "target"]
        absent, unexpected = (
            _numbered(one).join(_numbered(other), [*names, "copy"], "anti", nulls_equal=True).select(key)
            for one, other in ((expected, found), (found, expected))
        )
        if absent.height or unexpected.height:
            altered = _numbered(absent).join(_numbered(unexpected), [*key, "copy"], "semi").height
            example = " to ".join(map(str, pl.concat([absent, unexpected]).row(0)))
            difference = self._differences.setdefault(part, Difference(example=example))
            difference.missing += absent.height - altered
            difference.altered += altered
            difference.extra += unexpected.height - altered


def _numbered(frame: pl.DataFrame) -> pl.DataFrame:
    """Tells identical rows apart, so that a doubled one shows."""
    return frame.with_columns(copy=pl.int_range(pl.len()).over(frame.columns))


def _nothing(part: str) -> pl.DataFrame:
    kinds = {"at": pl.Datetime("us"), "strength": pl.Float64(), "forgeable": pl.Boolean()}
    kinds |= dict.fromkeys(("second", "amount", "span_start", "span_end"), pl.Int64())
    return pl.DataFrame(schema={name: kinds.get(name, pl.String()) for name in columns(part)})
