"""All that a case's report and exports say, read once in one transaction."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PureWindowsPath
from typing import Any

import polars as pl

from casefile import case_evidence, imports, links, listings, verdicts
from casefile.case_items import ItemKind
from records.links import Standing
from webui import formats
from webui.cases.accounts import accounts
from webui.cases.holdings import Holdings
from webui.cases.offences import Payment, crews, schedule
from webui.cases.quotations import Quotation, quotations
from webui.cases.timeline import timeline

MOST_ONWARD = 500


class Dossier:
    def __init__(self, held: Holdings, *, has_words: bool) -> None:
        self.has_words = has_words
        self.held, self.db, self.case = held, held.db, held.case
        self.schedule = schedule(held)
        self.accounts = accounts(held, self.schedule)
        self.timeline = timeline(held)
        self.calls = held.calls["id"].to_list()

    @cached_property
    def roles(self) -> dict[int, str]:
        """Why each transfer is in the case."""
        found = self.schedule
        parts: dict[str, Sequence[Payment]] = {
            "피해금": found.offences,
            "경유": found.passed_on,
            "다른 신고": found.elsewhere,
            "미확인": found.unconfirmed,
        }
        roles = dict.fromkeys(self.held.transfers, "직접 편입")
        roles |= dict.fromkeys(self.onward.head(MOST_ONWARD)["transfer"], "후속 이동")
        return roles | {one.transfer: role for role, some in parts.items() for one in some}

    @cached_property
    def onward(self) -> pl.DataFrame:
        """The flagged transfers that leave its accounts and that no victim reported, largest first."""
        ours = crews(self.held)
        moves = self.held.view.of_accounts(ours)
        leaving = moves.filter(pl.col("from_account").is_in(ours), pl.col("report").is_null(), "flagged")
        return leaving.sort("amount", descending=True, maintain_order=True)

    @cached_property
    def transfers(self) -> pl.DataFrame:
        found = self.held.view.described(self.db, self.held.view.by_id(self.roles))
        return found.with_columns(
            role=pl.Series([self.roles[one] for one in found["transfer"]], dtype=pl.String)
        )

    @cached_property
    def row_sources(self) -> pl.DataFrame:
        return case_evidence.row_sources(self.db, self.held.view, self.transfers["transfer"])

    @cached_property
    def rows(self) -> pl.DataFrame:
        return case_evidence.rows(self.db, self.row_sources, reported=False)

    @cached_property
    def reported_rows(self) -> pl.DataFrame:
        return case_evidence.rows(self.db, self.row_sources, reported=True)

    @cached_property
    def call_sources(self) -> pl.DataFrame:
        return case_evidence.call_sources(self.db, self.calls)

    @property
    def files(self) -> pl.DataFrame:
        return imports.as_shown(self.db, self._files)

    @cached_property
    def _files(self) -> pl.DataFrame:
        """Numbered as exhibits, and without the folders of the machine that imported them."""
        found = case_evidence.files(self.db, [*self.call_sources["sha256"], *self.row_sources["sha256"]])
        names = pl.Series([PureWindowsPath(path).name for path in found["path"]], dtype=pl.String)
        redacted = case_evidence.redacted(self.db)
        before = pl.Series([redacted.get(sha256) for sha256 in found["sha256"]], dtype=pl.String)
        return found.with_row_index("exhibit", 1).with_columns(path=names, sha256_before_erasure=before)

    @cached_property
    def exhibits(self) -> dict[str, int]:
        return dict(self._files["sha256", "exhibit"].rows())

    @cached_property
    def facts(self) -> pl.DataFrame:
        return listings.facts(self.db, self.calls)

    @cached_property
    def quotations(self) -> dict[str, list[Quotation]]:
        return quotations(self.db, self.calls, self.facts) if self.has_words else {}

    @cached_property
    def weighed(self) -> dict[str, dict[str, Any]]:
        """By call, the fact that the model attended to most."""
        facts = self.facts.drop_nulls("attention").sort("attention", descending=True, maintain_order=True)
        most = facts.unique("call", keep="first").select("call", "relation", "turn", "attention")
        return most.rows_by_key("call", named=True, unique=True)

    @cached_property
    def verdicts(self) -> dict[str, dict[str, Any]]:
        judged = self.held.calls.drop_nulls("verdict")["id"]
        return {call: verdicts.history(self.db, call).row(0, named=True) for call in judged}

    @cached_property
    def links(self) -> pl.DataFrame:
        """Between the case's own calls and reports, but no mere suggestion."""
        members = [*self.calls, *self.held.held(ItemKind.REPORT)]
        inside = pl.col("a").is_in(members) & pl.col("b").is_in(members)
        found = links.listing(self.db, members).filter(inside, pl.col("standing") != Standing.SUGGESTED)
        return found.with_columns(
            pl.Series(f"name_{end}", map(formats.member_name, found[f"name_{end}"], found[end]), pl.String)
            for end in "ab"
        )

    @cached_property
    def shared(self) -> pl.DataFrame:
        """The links that nobody has decided, a row for each thing that they rest on."""
        ends = pl.concat_list("name_a", "name_b").explode().unique().sort()
        things = self.links.filter(pl.col("decided_by").is_null()).group_by(
            "basis", "value", maintain_order=True
        )
        return things.agg(
            pl.first("shared"),
            pl.col("caveat").drop_nulls().unique(maintain_order=True),
            least=pl.min("strength"),
            most=pl.max("strength"),
            names=ends,
        )

    @cached_property
    def mixture(self) -> str | None:
        """The version of the model that scored the transfers."""
        return case_evidence.mixture(self.db)
