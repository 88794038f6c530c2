"""Which model scores a workspace's transfers, and which of them an import must score again."""

from dataclasses import replace
from functools import partial
from sqlite3 import Connection

import polars as pl

from casefile import ledger, mixtures
from casefile.changes import Change, together
from models.transfers.behaviour import Behaviour, not_scored, reported_payees
from records.errors import RingtraceError
from records.money import Ledger, changed

_ENDS = ("from_account", "to_account")


def updating(
    db: Connection,
    transfers: pl.DataFrame,
    accounts: pl.DataFrame,
    given: Behaviour | None,
    refit: bool = False,
) -> Change:
    """Replace the stored transfers and accounts with these, scored."""
    stored = mixtures.in_force(db)
    if stored is None or refit or (given and given.version != stored.version):
        model = given or _fit(transfers, accounts)
        scores, enforcing = _score(model, transfers, accounts), _enforcing(model, given=bool(given))
    else:
        scores = _updated(db, _restored(stored), transfers, accounts)
        enforcing = _enforcing(given, given=True) if given else together()
    return together(enforcing, ledger.saving(db, Ledger(accounts, transfers, scores)))


def _updated(
    db: Connection, model: Behaviour, transfers: pl.DataFrame, accounts: pl.DataFrame
) -> pl.DataFrame:
    old = ledger.load(db)
    moved = pl.concat(
        [changed(transfers, old.transfers, "transfer"), changed(old.transfers, transfers, "transfer")]
    )
    affected = pl.concat([_ends(moved), changed(accounts, old.accounts, "account")["account"]])
    is_moved = pl.col("transfer").is_in(moved["transfer"].implode())  # cash and vouchers touch no account
    stale = transfers.filter(_touches(affected) | is_moved)
    # A score depends on all that passes through either end.
    context = transfers.filter(_touches(_ends(stale)) | is_moved)
    scores = _score(model, context, accounts).join(stale, on="transfer", how="semi")
    scores = pl.concat([scores, old.scores.join(stale, on="transfer", how="anti")])
    return transfers.select("transfer").join(scores, on="transfer", maintain_order="left")


def renewing(db: Connection, given: Behaviour | None, refit: bool = False) -> Change:
    """Score everything again. A model that the user gave stays in force, unless `refit` drops it."""
    stored, old = mixtures.in_force(db), ledger.load(db)
    if not given and stored and stored.given and not refit:
        given = _restored(stored)
    model = given or _fit(old.transfers, old.accounts)
    scored = replace(old, scores=_score(model, old.transfers, old.accounts))
    return together(_enforcing(model, given=bool(given)), ledger.saving(db, scored))


def _fit(transfers: pl.DataFrame, accounts: pl.DataFrame) -> Behaviour | None:
    named = reported_payees(transfers)
    # Fitted on a sample, which must not depend on the ids that the order of arrival gave.
    return Behaviour.fit(transfers.sort("at", "sequence"), accounts, named) if transfers.height else None


def _restored(stored: mixtures.StoredMixture) -> Behaviour:
    try:
        return Behaviour.from_bytes(stored.model)
    except RingtraceError as error:
        raise RingtraceError(
            "The workspace's transfer model is from another version of Ringtrace. "
            "Run `ringtrace rescore` with --refit or a new --transfer-model."
        ) from error


def _enforcing(model: Behaviour | None, given: bool) -> Change:
    stored = mixtures.StoredMixture(model.version, model.to_bytes(), given) if model else None
    return partial(mixtures.enforce, mixture=stored)


def _score(model: Behaviour | None, transfers: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    if model is None or transfers.is_empty():
        return not_scored(transfers)
    scores = model.score(transfers, accounts)
    return transfers.select("transfer").join(scores, on="transfer", maintain_order="left")


def _ends(transfers: pl.DataFrame) -> pl.Series:
    return pl.concat(transfers[end].unique() for end in _ENDS).drop_nulls()


def _touches(accounts: pl.Series) -> pl.Expr:
    return pl.any_horizontal(pl.col(_ENDS).is_in(accounts.implode())).fill_null(False)
