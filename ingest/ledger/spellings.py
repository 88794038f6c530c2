"""One account written in several ways: with no bank, without its leading zeros, or with digits hidden.

A vague spelling joins a fuller one only while exactly one fits it.
"""

import polars as pl

from ingest.ledger.names import agreement, plain

ENDS = (("from_account", "from_name"), ("to_account", "to_name"))


def respell(told: pl.DataFrame) -> pl.DataFrame:
    """The same rows, with every account in its fullest spelling."""
    written = pl.concat(told[account].unique().rename("account") for account, _ in ENDS).unique().drop_nulls()
    masks = written.filter(written.str.contains("*", literal=True))
    fuller = _fuller(_parts(written.filter(~written.is_in(masks.implode())).to_frame()))
    if fuller.height:
        accounts = pl.col(account for account, _ in ENDS)
        told = told.with_columns(accounts.replace(fuller["account"], fuller["account_right"]))
    return _unmask(told) if masks.len() else told


def _parts(accounts: pl.DataFrame) -> pl.DataFrame:
    account = pl.col("account")
    return accounts.with_columns(
        bank=account.str.extract(r"^(\d+):"), digits=account.str.extract(r"([^:]*)$")
    )


def _fuller(accounts: pl.DataFrame) -> pl.DataFrame:
    alike = accounts.with_columns(stem=pl.col("digits").str.strip_chars_start("0"))
    alike = alike.filter(pl.len().over("stem") > 1)
    vaguer = alike.join(alike, on="stem").filter(
        pl.col("account") != pl.col("account_right"),
        pl.col("bank").is_null() | (pl.col("bank") == pl.col("bank_right")),
        pl.col("digits_right").str.ends_with(pl.col("digits")),
    )
    fullest = vaguer.filter(~pl.col("account_right").is_in(pl.col("account").implode()))
    return fullest.filter(pl.len().over("account") == 1)


def _unmask(told: pl.DataFrame) -> pl.DataFrame:
    """A mask hides most digits, so the holder's name must not speak against a match."""
    named = pl.concat(told.select(account=account, name=name).unique() for account, name in ENDS)
    named = _parts(named.drop_nulls("account").unique()).with_columns(holder=plain(pl.col("name")))
    hidden = pl.col("digits").str.contains("*", literal=True)
    masked, whole = named.filter(hidden), named.filter(~hidden)
    holders = _holders(masked)
    fits = _fitting(holders.select("account", "holder", "bank", "digits").unique(), whole)
    fits = fits.with_columns(agreed=agreement(fits["holder"], fits["holder_right"]))
    fits = (
        fits.group_by("account", "holder", "account_right")
        .agg(against=(pl.col("agreed").min() < 0) & (pl.col("agreed").max() < 1))
        .filter(~pl.col("against"))
        .filter(pl.len().over("account", "holder") == 1)
        .filter(pl.col("holder").drop_nulls().n_unique().over("account_right") <= 1)
    )
    shared = pl.col("holder").n_unique().over("account") > 1
    apart = pl.when(shared).then(pl.format("{} ({})", "account", "holder"))
    spelled = holders.join(fits, on=["account", "holder"], how="left", nulls_equal=True).select(
        "account", "name", fullest=pl.coalesce("account_right", apart, "account")
    )
    for account, name in ENDS:
        told = told.join(
            spelled,
            left_on=[account, name],
            right_on=["account", "name"],
            how="left",
            nulls_equal=True,
            maintain_order="left",
        )
        told = told.with_columns(pl.coalesce("fullest", account).alias(account)).drop("fullest")
    return told


def _holders(masked: pl.DataFrame) -> pl.DataFrame:
    """A holder who is unnamed, or written 홍*동, is the one fully named holder of that mask who fits."""
    vague = pl.col("holder").str.contains("*", literal=True).fill_null(True)
    known = masked.filter(~vague).select("account", fuller="holder").unique()
    pairs = masked.filter(vague).select("account", "holder").unique().join(known, on="account")
    pairs = pairs.filter(agreement(pairs["holder"], pairs["fuller"]) >= 0)
    pairs = pairs.filter(pl.len().over("account", "holder") == 1)
    masked = masked.join(pairs, on=["account", "holder"], how="left", nulls_equal=True)
    return masked.with_columns(holder=pl.coalesce("fuller", "holder")).drop("fuller")


def _fitting(masked: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """Each mask beside every account that shows the same digits. One join for each shape of mask."""
    masked = masked.with_columns(shape=pl.col("digits").str.replace_all(r"\d", "#"))
    found = []
    for (shape,), group in masked.group_by("shape"):
        shown = pl.concat_str(
            pl.col("digits").str.slice(i, 1) if mark == "#" else pl.lit("*") for i, mark in enumerate(shape)
        )
        same_length = whole.filter(pl.col("digits").str.len_chars() == len(shape))
        found.append(group.join(same_length.with_columns(digits=shown), on="digits"))
    return pl.concat(found).filter((pl.col("bank") == pl.col("bank_right")).fill_null(True))
