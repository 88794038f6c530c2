"""A bank's statement: one account's deposits and withdrawals."""

import polars as pl

from ingest.readers.table import Table
from ingest.statements.balance import gaps_in, in_order
from ingest.statements.channels import channels
from ingest.statements.payments import accounts_of, coarsened, noted, oldest_first
from ingest.statements.title import FEWEST_DIGITS
from records.money import Channel

_OUTWARD = r"(?i)출금|지급|인출|결제|송금|^출$|debit|withdraw|^(?:out|dr?)$"
_INWARD = r"(?i)입금|취소|환불|이자|캐시백|^입$|credit|deposit|^(?:in|cr?)$"


def statement_rows(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """From rows that have `own_account` and `holder`, to LEDGER_ROWS' columns, `fault` and `notice`."""
    rows = _with_other_end(_with_change(table, rows))
    refused, rows = rows.filter(pl.col("fault").is_not_null()), rows.filter(pl.col("fault").is_null())
    accounts = [in_order(own.with_columns(coarsened())) for own in rows.partition_by("own_account")]
    rows = pl.concat([*accounts, refused], how="vertical_relaxed")
    out = pl.col("change") < 0

    def end(paying: str, receiving: str) -> pl.Expr:
        return pl.when(out).then(paying).otherwise(receiving)

    idle = pl.when(pl.col("change") == 0).then(pl.lit("the row moves no money, so it is no transfer"))
    # An opening balance has no amount either, but its balance follows from the row before.
    blank = pl.all_horizontal(pl.col("out", "in", "amount").is_null())
    lost = pl.when(blank, pl.col("balance").is_null() | pl.col("notice").is_not_null())
    return rows.with_columns(
        noted(idle),
        fault=pl.coalesce("fault", lost.then(pl.lit("the row has no amount"))),
        amount=pl.col("change").abs(),
        side=pl.when(out).then(pl.lit("from")).otherwise(pl.lit("to")),
        from_account=end("own_account", "other_account"),
        from_name=end("holder", "name"),
        to_account=end("other_account", "own_account"),
        to_name=end("name", "holder"),
        memo=pl.concat_str("how", "memo", separator="\t", ignore_nulls=True),
    )


def _with_change(table: Table, rows: pl.DataFrame) -> pl.DataFrame:
    """`change` is what the row adds to the balance."""
    rows = rows.with_columns(pl.col("out", "in", "amount", "balance").cast(pl.Int64, strict=False))
    out, into, amount = (pl.col(column).fill_null(0) for column in ("out", "in", "amount"))
    if table.places.keys() & {"out", "in"}:
        both = pl.when(out != 0, into != 0).then(pl.lit("the row has both a withdrawal and a deposit"))
        rows = rows.with_columns(fault=pl.coalesce("fault", both))
        # A minus among withdrawals cancels one. Where all have it, it is how the bank writes them.
        ways = [into - out]
        if (rows["out"] < 0).sum() > (rows["out"] > 0).sum():
            ways.insert(0, into + out)
    else:
        said = pl.col("direction")
        outward = said.str.contains(_OUTWARD) & ~said.str.contains(_INWARD)
        ways = [amount]
        if "direction" in table.places and not (rows["amount"] < 0).any():
            ways.insert(0, pl.when(outward).then(-amount).otherwise(amount))
        elif "direction" in table.places:
            ways.append(pl.when(outward).then(-amount).otherwise(amount))
    readings = [rows.with_columns(change=way) for way in ways]
    if len(readings) == 1:
        return readings[0]
    return min(readings, key=lambda reading: gaps_in(oldest_first(reading.filter(pl.col("fault").is_null()))))


def _with_other_end(rows: pl.DataFrame) -> pl.DataFrame:
    """A number that is no account leaves that end a party: the row still counts towards the balance."""
    written = pl.col("other_account")
    rows = rows.with_columns(
        pl.when(written.str.count_matches(r"[\d*]") >= FEWEST_DIGITS, written.str.contains("[1-9]"))
        .then(written)
        .when(written.str.contains(r"(?i)\dE\+?\d"))
        .then(written),
        pl.col("name").str.replace(r"(?s)\t.*", ""),
    )
    other = accounts_of(rows, "other_account", "other_bank")

    def digits(account: pl.Expr) -> pl.Expr:
        return account.str.replace(r"^\d+:", "")

    # Some banks fill the column with the receiving account, which on a deposit is the statement's own.
    found, own = pl.lit(other["account"]), pl.col("own_account")
    is_own = (found == own) | (found == digits(own))
    rows = rows.with_columns(
        noted(pl.format("{}; the row is kept, with that end unknown", other["fault"]), other["notice"]),
        other_account=pl.when(~is_own).then(found),
        name=pl.coalesce("name", other["masked"]),
        channel=channels(rows["how"], rows["name"]),
    )
    is_transfer = pl.col("other_account").is_not_null() | pl.col("channel").is_null()
    return rows.with_columns(
        channel=pl.when(is_transfer).then(pl.lit(Channel.TRANSFER.value)).otherwise("channel")
    )
