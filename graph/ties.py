"""What members name, their links and their rings, as rows of the graph."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from graph.ledger import ACCOUNT_PARTS
from graph.rows import SECOND, Rows
from graph.schema import MEMBERS, RELATIONSHIPS
from graph.store import GraphStore
from records.links import REPORT, Mention, Role, Ties

LABELS = {
    Mention.ACCOUNT: "Account",
    Mention.PHONE: "Phone",
    Mention.WEBSITE: "Website",
    Mention.MESSENGER: "Messenger",
    Mention.APP: "App",
    Mention.AMOUNT: "Amount",
    Mention.PERSONA: "Persona",
    **dict.fromkeys((Mention.SUSPECT, Mention.CASE, Mention.PLACE), "Detail"),
}

# The types of entity that can stand for each kind of mention.
FITTING = {
    Mention.ACCOUNT: ["account"],
    Mention.AMOUNT: ["amount"],
    Mention.CASE: ["case_number"],
    Mention.PERSONA: ["prosecutor", "investigator", "police", "bank_clerk"],
    **{kind: ["app"] for kind in (Mention.WEBSITE, Mention.MESSENGER, Mention.APP)},
}
NEAR = 40  # characters between a fact and a mention

_FITS = pl.DataFrame(
    [(str(kind), fit) for kind in FITTING for fit in FITTING[kind]], ["kind", "type"], orient="row"
)
_SPANS = pl.Schema(
    dict.fromkeys(("member", "entity", "type", "name"), pl.String())
    | dict.fromkeys(("fact_start", "fact_end"), pl.Int64())
)


@dataclass(frozen=True)
class TieRows:
    members: dict[str, list[str]]  # ids, by label
    nodes: Rows = field(default_factory=dict)  # by label
    # By type and the labels at their ends.
    edges: dict[tuple[str, str, str], pl.DataFrame] = field(default_factory=dict)


def by_label(members: Iterable[str]) -> dict[str, list[str]]:
    ids = pl.DataFrame({"member": list(members)}, {"member": pl.String}).unique(maintain_order=True)
    return {label: ids.filter(_label("member") == label)["member"].to_list() for label in MEMBERS}


def tie_rows(ties: Ties, store: GraphStore) -> TieRows:
    """No frame is empty. `store` is asked where the calls' entities stand."""
    members = ties.members.unique("member", keep="last", maintain_order=True)
    listed = members["member"].implode()
    label = pl.col("kind").replace_strict(LABELS, return_dtype=pl.String)
    namings = (
        ties.namings.filter(pl.col("member").is_in(listed))
        .drop_nulls("thing")
        .unique(["member", "kind", "thing", "role"], maintain_order=True)
        .with_columns(
            pl.col("common").fill_null(False),
            value=pl.coalesce("value", "thing"),
            source="member",
            target=pl.when(label == "Detail").then(pl.format("{}:{}", "kind", "thing")).otherwise("thing"),
            source_label=_label("member"),
            target_label=label,
            forgeable=pl.col("role").eq_missing(Role.CALLER),
            span_start="start",
            span_end="end",
        )
    )
    things = (
        namings.group_by("target_label", id="target", maintain_order=True)
        .agg(pl.col("kind").first(), pl.col("value").min(), pl.col("common").any())
        .with_columns(**ACCOUNT_PARTS, in_ledger=False, amount=pl.col("id").cast(pl.Int64, strict=False))
    )
    ringed = members.drop_nulls("ring")
    nodes = {str(label): part for (label,), part in things.group_by("target_label")} | {
        "Report": members.filter(_label("member") == "Report").with_columns(id="member", second=SECOND),
        "Ring": ringed.select(id="ring").unique(),
    }
    edges = {
        "NAMES": namings,
        "REFERS_TO": _references(namings, store),
        "LINKED": ties.links.filter(pl.col("a").is_in(listed) | pl.col("b").is_in(listed))
        .unique("link", keep="last", maintain_order=True)
        .with_columns(id="link", source="a", target="b", source_label=_label("a"), target_label=_label("b")),
        "IN_RING": ringed.with_columns(
            source="member", target="ring", source_label=_label("member"), target_label=pl.lit("Ring")
        ),
    }
    return TieRows(
        by_label(members["member"]),
        {label: frame for label, frame in nodes.items() if len(frame)},
        {
            (name, source, target): part.select("source", "target", *RELATIONSHIPS[name].properties)
            for name, frame in edges.items()
            for (source, target), part in frame.group_by("source_label", "target_label")
        },
    )


def _label(member: str) -> pl.Expr:
    return pl.when(pl.col(member).str.starts_with(REPORT)).then(pl.lit("Report")).otherwise(pl.lit("Call"))


def _references(namings: pl.DataFrame, store: GraphStore) -> pl.DataFrame:
    """For each mention, the fitting entities of the nearest facts: those that it quotes, if there are any."""
    mentions = namings.filter(source_label="Call").drop_nulls(["start", "end"]).join(_FITS, "kind")
    calls = mentions["member"].unique().to_list()
    wanted = {"calls": calls, "types": _FITS["type"].unique().to_list()}
    spans = store.fetch("ties/entities", wanted, _SPANS) if calls else _SPANS.to_frame()
    mention = ("member", "target", "start")
    gap, quoted, amount = pl.col("gap"), pl.col("quoted"), pl.col("kind") == Mention.AMOUNT
    return (
        mentions.join(spans, ["member", "type"])
        .with_columns(
            gap=pl.max_horizontal(pl.col("fact_start") - pl.col("end"), pl.col("start") - pl.col("fact_end")),
            quoted=pl.col("quote").str.contains(pl.col("name"), literal=True).fill_null(False),
        )
        .with_columns(gap.clip(-1))
        .filter(gap <= NEAR, gap == gap.min().over(mention))
        .filter(quoted == quoted.any().over(mention))
        # A sum is no other sum, however near: its fact must hold it, and no second sum.
        .filter(~amount | ((gap < 0) & (pl.col("entity").n_unique().over(mention) == 1)))
        .select("member", "target", "target_label", source="entity", source_label=pl.lit("Entity"))
        .unique(maintain_order=True)
    )
