"""A trace as a few boxes in columns, however many accounts it reached. Folding loses no won."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from graph.tracing import Trace
from records.money import Channel
from records.tracing import Action, Outcome

BOXES_A_COLUMN = 7
COLUMNS = 7


class Key(NamedTuple):
    kind: str  # payer or name (who paid in), account, the channel that money left by, more or beyond (folded)
    name: str = ""
    column: int = 0  # of any kind but an account, whose column is the fewest steps that lead to it


@dataclass
class Box:
    key: Key
    column: int
    label: str | None = None  # a holder's or a party's name
    amount: int = 0  # the traced won that came in, or that a payer paid
    held: int = 0
    action: str | None = None
    victim: bool = False
    known: bool = False  # its key's name is an account's id
    members: int = 1  # how many accounts and parties it stands for


@dataclass
class Stream:
    amount: int = 0
    inferred: int = 0  # of that amount
    transfers: int = 0


@dataclass
class Folded:
    columns: list[list[Box]] = field(default_factory=list)
    streams: dict[tuple[Key, Key], Stream] = field(default_factory=lambda: defaultdict(Stream))
    within: int = 0  # transfers between accounts that are folded into one box


def fold(trace: Trace, about: Callable[[str], dict[str, Any] | None]) -> Folded:
    """`about` gives an account's `holder` and `victim`."""
    pairs = _pairs(trace.transfers)
    depths = _depths(pairs)
    boxes: dict[Key, Box] = {}
    streams: list[tuple[Key, Key, Stream]] = []
    for start, payer, payee, channel, payer_name, payee_name, *figures in pairs.iter_rows():
        source = Key("payer" if start else "account", payer) if payer else Key("name", payer_name or "")
        column = depths[payer] if source.kind == "account" else 0
        target = Key("account", payee) if payee else Key(channel, payee_name or "", column + 1)
        boxes.setdefault(source, Box(source, column, payer_name))
        boxes.setdefault(target, Box(target, depths.get(payee, column + 1)))
        boxes[target].label = boxes[target].label or payee_name
        stream = Stream(*figures)
        for key in (source, target) if source.kind != "account" else (target,):
            boxes[key].amount += stream.amount
        streams.append((source, target, stream))
    _note_endings(trace, boxes)

    folded, shown = Folded(), dict[Key, Key]()
    for column, members in sorted(_by_column(boxes).items()):
        room = (
            0 if column == COLUMNS else len(members) if len(members) <= BOXES_A_COLUMN else BOXES_A_COLUMN - 1
        )
        kept, rest = members[:room], members[room:]
        shown |= {box.key: box.key for box in kept}
        for box in kept:
            box.known = box.key.kind in ("account", "payer")
            if box.known and (account := about(box.key.name)):
                box.label, box.victim = account["holder"] or box.label, account["victim"]
        if rest:
            key = Key("beyond" if column == COLUMNS else "more", column=column)
            kept.append(Box(key, column, held=sum(box.held for box in rest), members=len(rest)))
            shown |= {box.key: key for box in rest}
        folded.columns.append(kept)
    for source, target, stream in streams:
        if shown[source] == shown[target]:
            folded.within += stream.transfers
            continue
        whole = folded.streams[shown[source], shown[target]]
        whole.amount += stream.amount
        whole.inferred += stream.inferred
        whole.transfers += stream.transfers
    for last in (column[-1] for column in folded.columns if column[-1].key.kind in ("more", "beyond")):
        end = 1 if last.column else 0
        last.amount = sum(stream.amount for ends, stream in folded.streams.items() if ends[end] == last.key)
    return folded


def _pairs(transfers: pl.DataFrame) -> pl.DataFrame:
    """start, payer, payee, channel, their names, and a Stream's figures.

    A transfer that is partly new money and partly money come round again is a row of each kind.
    """
    spent = (pl.col("hop") > 0) & ~pl.col("channel").is_in([Channel.TRANSFER.value, Channel.CASH.value])
    transfers = transfers.with_columns(to_account=pl.when(~spent).then("to_account"))
    named = pl.col("to_account").is_not_null() | (pl.col("channel") == Channel.TRANSFER.value)
    parts = pl.concat(
        transfers.with_columns(start=start, part=part)
        for start, part in ((True, pl.col("paid_in")), (False, pl.col("traced") - pl.col("paid_in")))
    ).filter(pl.col("part") > 0)
    payer_name = pl.when(pl.col("hop") == 0).then("counterparty").alias("payer_name")
    payee_name = pl.when((pl.col("hop") > 0) & named).then("counterparty").alias("payee_name")
    return parts.group_by(
        "start", "from_account", "to_account", "channel", payer_name, payee_name, maintain_order=True
    ).agg(pl.sum("part"), pl.col("part").filter("inferred").sum().alias("inferred"), pl.len())


def _depths(pairs: pl.DataFrame) -> dict[str, int]:
    onward = defaultdict(list)
    for start, payer, payee in pairs.select("start", "from_account", "to_account").iter_rows():
        onward[None if start else payer].append(payee)
    depths: dict[str, int] = {}
    reached, depth = set(onward[None]), 1
    while reached := reached - depths.keys() - {None}:
        depths |= dict.fromkeys(reached, depth)
        reached, depth = {payee for payer in reached for payee in onward[payer]}, depth + 1
    return defaultdict(lambda: 1, depths)


def _note_endings(trace: Trace, boxes: dict[Key, Box]) -> None:
    for account, holder, outcome, amount, action in trace.endings.select(
        "account", "holder", "outcome", "amount", "action"
    ).iter_rows():
        if box := boxes.get(Key("account", account)):
            box.label = holder or box.label
            if outcome in (Outcome.HELD, Outcome.LAST_SEEN):
                box.held += amount
                box.action = box.action if box.action == Action.RULE_OUT_VICTIM else action


def _by_column(boxes: dict[Key, Box]) -> dict[int, list[Box]]:
    columns = defaultdict(list)
    for box in sorted(boxes.values(), key=lambda box: (-box.amount, box.key)):
        columns[min(box.column, COLUMNS)].append(box)
    return columns
