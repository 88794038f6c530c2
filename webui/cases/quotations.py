"""The few turns of each call that a report quotes, word for word from the masked transcript."""

from dataclasses import dataclass
from sqlite3 import Connection

import polars as pl

from casefile import calls, namings
from records.links import IDENTIFIERS, Mention, Role
from webui.calls.shapes import PLAIN_ACTS

MOST = 6  # of a call
LONGEST, MARGIN = 240, 70  # characters: of a turn quoted whole, and round the words in a longer one
# What a charge of fraud rests on, in the order of choice: the demand, the false identity and the pressure.
RELATIONS = (
    *("demand_transfer", "demand_cash", "demand_voucher", "demand_fee", "demand_repayment", "recruit_mule"),
    *("impersonate", "accuse", "report_emergency", "allege_breach", "offer_loan", "threaten"),
    *("offer_protection", "ask_to_install", "direct_to_site", "ask_credentials", "warn_secrecy", "coach"),
)


@dataclass(frozen=True)
class Quotation:
    turn: int  # from 1, as a call's page numbers them
    second: float | None
    speaker: str | None
    words: str


def quotations(db: Connection, among: list[str], facts: pl.DataFrame) -> dict[str, list[Quotation]]:
    """By call, as spoken. `facts` is theirs, from `listings.facts`."""
    named = namings.listing(db, among).filter(
        pl.col("kind").is_in([kind.value for kind in IDENTIFIERS if kind != Mention.AMOUNT]),
        pl.col("role").is_in([Role.PAY_TO.value, Role.CONTACT.value]),
        ~pl.col("common"),
    )
    said = facts.filter(pl.col("relation").is_in(RELATIONS), pl.col("act").is_in(PLAIN_ACTS))
    said = said.unique(["call", "relation"], keep="first", maintain_order=True)
    said = said.sort(pl.col("relation").cast(pl.Enum(RELATIONS)), maintain_order=True)
    spans = pl.concat(
        [named.select("start", "end", call="member"), said.select("start", "end", "call")]
    ).drop_nulls()
    texts = dict(calls.texts(db, among).select("call", "text").rows())
    turns = calls.turns(db, among).rows_by_key("call", named=True)

    covered: dict[str, list[tuple[int, int, Quotation]]] = {call: [] for call in among}
    for start, end, call in spans.iter_rows():
        if len(covered[call]) >= MOST or any(first <= start < last for first, last, _ in covered[call]):
            continue
        turn = next((one for one in turns[call] if one["end"] > start), turns[call][-1])
        first, last = turn["start"], turn["end"]
        if last - first > LONGEST:
            first, last = max(first, start - MARGIN), min(last, end + MARGIN)
        words = "…" * (first > turn["start"]) + texts[call][first:last] + "…" * (last < turn["end"])
        covered[call].append(
            (first, last, Quotation(turn["turn"] + 1, turn["second"], turn["speaker"], words))
        )
    return {
        call: [quotation for *_, quotation in sorted(some, key=lambda one: one[0])]
        for call, some in covered.items()
    }
