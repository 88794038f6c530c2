"""Identifiers, similar calls, links and rings."""

from collections.abc import Sequence

import polars as pl

from casefile import calls, decisions, links, namings, rings
from casefile.folder import Casefile
from records.errors import RingtraceError
from records.links import IDENTIFIERS, Mention, Role
from ringtrace.workspace.opened import Opened

MOST_SIMILAR = 10_000
_NAMED = ("name", "kind", "value", "role", "forgeable", "common", "account", "bank", "holder", "quote")


class Rings(Opened):
    def identifiers(self) -> pl.DataFrame:
        """The phones, accounts, websites, messenger ids, apps and amounts of calls and reports."""
        return self._named().filter(pl.col("kind").is_in(IDENTIFIERS)).select(*_NAMED, "ring", id="member")

    def details(self) -> pl.DataFrame:
        """The personas of calls, and the suspects, case numbers and places of their stories."""
        found = self._named().filter(~pl.col("kind").is_in(IDENTIFIERS))
        return found.select("name", "kind", "value", "common", "quote", "ring", id="member")

    def links(self) -> pl.DataFrame:
        with self._settled().read() as db:
            return links.table(db)

    def rings(self) -> pl.DataFrame:
        with self._settled().read() as db:
            return rings.listing(db)

    def similar(self, names: str | Sequence[str] = (), *, top: int = 5) -> pl.DataFrame:
        """The stored calls most like each of these, given by name or id, or like every call."""
        from ringtrace.similarity import similar

        if not 1 <= top <= MOST_SIMILAR:
            raise RingtraceError(f"top must be from 1 to {MOST_SIMILAR:,}, and not {top}.")
        Casefile(self.path).refuse_if_minimal()
        with self._settled().read() as db:
            known = calls.names(db)
            asked = (
                calls.called(known, [names] if isinstance(names, str) else names) if names else known["id"]
            )
            found = similar(db, asked.to_list(), top)
        name, other = (pl.col(end).replace_strict(known["id"], known["name"]) for end in ("call", "other"))
        return found.select(
            name.cast(pl.String).alias("name"),
            other.cast(pl.String),
            "rank",
            "strength",
            id="call",
            other_id="other",
        )

    def decide(
        self, link: str | Sequence[str], decision: str | None, *, note: str = "", author: str = ""
    ) -> None:
        """`link` is one or more ids from `links()`. `decision` is accepted, rejected, or None to undo."""
        from ingest.hiding import hidden
        from ringtrace import linking

        with self._settled().write() as db:
            decisions.record(db, [link] if isinstance(link, str) else link, decision, hidden(note), author)
            linking.link(db)

    def _named(self) -> pl.DataFrame:
        with self._settled().read() as db:
            return namings.listing(db).with_columns(
                forgeable=pl.col("role") == Role.CALLER,
                account=pl.when(pl.col("kind") == Mention.ACCOUNT).then("thing"),
            )
