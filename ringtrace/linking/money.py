"""What linking takes from the ledger: victims' reports, which account a call means, and where money went."""

import hashlib
import json
from sqlite3 import Connection

import polars as pl

from casefile import decisions, grounds, ledger, members, namings
from casefile.case_evidence import with_members
from ingest.identifiers import find_identifiers
from ingest.ledger.spellings import respell
from models.links import money
from records.frames import conform
from records.links import MENTIONS, Mention, Role
from ringtrace import money_tables


def follow_ledger(db: Connection) -> None:
    revision, (followed, digest) = ledger.revision(db), namings.followed(db)
    if revision != followed:
        _enrol_reports(db)
    elif digest and not namings.accounts_changed(db):
        return
    known = ledger.accounts(db)
    _look_up(db, known)
    named = namings.paid_into(db).join(known, on="account", how="semi", maintain_order="left")
    rejected = decisions.rejected_money(db)
    latest = _digest(revision, named.rows(), rejected)
    if latest != digest:
        found = money.grounds(named, ledger.load(db), rejected) if named.height > 1 else []
        grounds.replace_money(db, found)
    namings.note_followed(db, revision, latest)


def _enrol_reports(db: Connection) -> None:
    """The payments that one victim reported under one case number are one member."""
    told = with_members(money_tables.reports(db)).rename({"victim": "from_name", "holder": "to_name"})
    case = pl.col("case_number").replace("", None)
    told = told.with_columns(name=pl.coalesce(case, pl.format("report {}", "transfer")))
    now = told.group_by("member", maintain_order=True).agg(
        pl.col("name", "at").first(), pl.col("amount").sum()
    )
    before, mentions = members.reports(db), _mentions(told)
    stored = namings.listing(db, before["member"]).rename({"member": "call"})
    said = ["call", "kind", "value", "role", "bank", "holder", "quote"]
    both = pl.concat([mentions.select(said), stored.select(said)])
    differing = both.filter(~both.is_duplicated())["call"]
    same = now.join(before, on=now.columns, how="semi", nulls_equal=True)["member"]
    member = pl.col("member")
    changed = now.filter(~member.is_in(same.implode()) | member.is_in(differing.implode()))
    members.save_reports(db, changed, before.join(now, on="member", how="anti")["member"])
    namings.save(db, changed["member"], mentions.filter(pl.col("call").is_in(changed["member"].implode())))
    namings.make_stale(db, changed["member"])


def _mentions(told: pl.DataFrame) -> pl.DataFrame:
    callers = (
        told.select(call="member", text=pl.lit(""), caller="caller").drop_nulls().unique(maintain_order=True)
    )
    parts = [find_identifiers(callers)] if callers.height else []
    won = pl.col("amount").map_elements("{:,}".format, pl.String)
    for end, role in (("to", Role.PAY_TO), ("from", Role.OWN)):
        account = pl.col(f"{end}_account")
        digits = account.str.extract(r"([^:]*)$")
        when = pl.col("at").dt.to_string("%Y-%m-%d %H:%M")
        parts.append(
            told.filter(account.is_not_null()).select(
                call="member",
                kind=pl.lit(Mention.ACCOUNT.value),
                value=digits,
                key=digits,
                weight=1.0,
                role=pl.lit(role.value),
                bank=account.str.extract(r"^(\d+):"),
                holder=f"{end}_name",
                quote=pl.format("{}, {}원 {} {}", when, won, pl.lit("→" if end == "to" else "←"), account),
            )
        )
    found = conform(pl.concat([MENTIONS.to_frame(), *parts], how="diagonal_relaxed"), MENTIONS)
    return found.unique(["call", "kind", "value", "role", "bank"], keep="first", maintain_order=True)


def _look_up(db: Connection, known: pl.DataFrame) -> None:
    """A named account takes the ledger's spelling, by the rules that join the ledger's own spellings."""
    said = namings.spellings(db)
    if said.is_empty():
        return
    written = said.select(
        pl.concat_str("bank", "value", separator=":", ignore_nulls=True).alias("account"), "holder"
    )
    both = pl.concat([written, known.select("account", "holder")])
    nobody = pl.lit(None, pl.String)
    told = both.select(from_account="account", from_name="holder", to_account=nobody, to_name=nobody)
    both = both.with_columns(fullest=respell(told)["from_account"])
    exact = pl.col("account") == pl.col("fullest")
    theirs = both[said.height :].sort(exact, "account").unique("fullest", keep="last")
    things = both[: said.height]["fullest"].replace(theirs["fullest"], theirs["account"])
    namings.respell(db, said.with_columns(thing=things).filter(things.ne_missing(said["thing"])))


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:20]
