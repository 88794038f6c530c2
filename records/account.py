"""Accounts, written one way: `bank code:digits`, or `digits` when the bank is unknown."""

import re
import tomllib
from pathlib import Path
from unicodedata import normalize

import polars as pl

MOST_DIGITS = 16
SCIENTIFIC = r"\d(?:[.,]\d+)?[Ee]\+?\d+"
_NUMBER = r"[0-9*](?:[0-9* .\-]*[0-9*])?"
_NO_ACCOUNT = "'{}' is not an account number"
_ROUNDED = "a spreadsheet rounded the account number to {}; export that column as text"


def _plain(name: str) -> str:
    name = re.sub(r"\(주\)|주식회사|[\W_]", "", normalize("NFKC", name).lower())
    return re.sub("(?:은행|bank)$", "", name)


_BANKS: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("banks.toml").read_text("utf-8"))
_CODES = {_plain(name): code for code, names in _BANKS.items() for name in names}


def bank_name(code: str) -> str:
    """The code itself, for a bank that is not listed."""
    return _BANKS.get(code, [code])[0]


def bank_code(written: str) -> str | None:
    """From a name, a code that may have lost its zeros, or both, as in `국민(004)`."""
    written = normalize("NFKC", written).strip(" '=\"")
    if code := re.fullmatch(r"0?(\d{1,3})(?:\.0+)?|(\d{3})\d{4}", written):  # or a branch's seven digits
        digits = (code[1] or code[2]).zfill(3)
        return _CODES.get(digits, digits) if int(digits) else None
    if whole := _CODES.get(_plain(written)):
        return whole
    words = [_plain(word) for word in re.findall(r"[^\W\d_]+", written)]
    if any(word.endswith("저축") for word in words):
        return "050"
    named = {_CODES.get(word) or ("011" if word.endswith(("농협", "축협")) else None) for word in words}
    named.discard(None)
    if len(named) != 1 or re.search("증권|카드|페이|캐피탈|보험|생명", written):  # a bank's sister company
        return None
    return named.pop()


def bank_codes(written: pl.Series) -> pl.Series:
    codes = {name: bank_code(name) for name in written.drop_nulls().unique()}
    return written.replace_strict(codes, default=None, return_dtype=pl.String)


def parse_account(written: str, bank: str | None = None) -> str:
    """From `004:123456`, `국민 123-456` or `123-456`. Raises ValueError with the cause."""
    code = bank_code(bank) if bank else None
    if bank and not code:
        raise ValueError(f"the bank '{bank[:40]}' is not known; give its three-digit code")
    account, fault = _parsed(pl.DataFrame({"written": [written], "bank": [code]}, _WRITTEN)).row(0)[:2]
    if fault:
        raise ValueError(fault)
    return account


def plain_digits(written: str) -> str | None:
    """What `parse_accounts` makes of a number with no bank that cannot have been rounded, but sooner."""
    digits = written.replace("-", "")
    is_plain = re.fullmatch(r"\d+(?:-\d+)+|\d*[1-9]", written, re.ASCII) and len(digits) <= MOST_DIGITS
    return digits if is_plain else None


def parse_accounts(written: pl.Series, banks: pl.Series | None = None) -> pl.DataFrame:
    """DataFrame[account, fault] for a table's column, and its banks' codes. An empty cell has neither.

    Unlike a typed number, a cell may have been rounded and then written out in full: 3333010000000.
    """
    if not written.count():
        return pl.DataFrame({"account": written, "fault": written})
    cells = pl.DataFrame({"written": written}).with_columns(bank=pl.lit(banks, pl.String))
    distinct = cells.drop_nulls("written").unique()
    parsed = _parsed(distinct).hstack(distinct)
    fault = pl.coalesce("fault", pl.when(_rounded()).then(pl.format(_ROUNDED, "written")))
    parsed = parsed.with_columns(fault=fault).with_columns(pl.when(pl.col("fault").is_null()).then("account"))
    found = cells.join(parsed, on=cells.columns, how="left", nulls_equal=True, maintain_order="left")
    return found.select("account", "fault")


_WRITTEN = {"written": pl.String, "bank": pl.String}


def _parsed(cells: pl.DataFrame) -> pl.DataFrame:
    """DataFrame[account, fault, bare]. `bare` is the digits, if they were written as a plain number."""
    text, number, words = pl.col("text"), pl.col("number"), pl.col("words")
    cleaned = (
        pl.col("written")
        .str.normalize("NFKC")
        .str.replace_many(list("‐‑–—−●•"), list("-----**"))
        .str.strip_chars(" \t\r\n'=\"")
        .str.replace(r"[.,]00?$", "")
    )
    grouped = text.str.contains(r"^\d{1,3}(?:,\d{3})+$")
    cells = (
        cells.with_columns(text=cleaned)
        .with_columns(text=pl.when(grouped).then(text.str.replace_all(",", "", literal=True)).otherwise(text))
        .with_columns(code=text.str.extract(r"^\d{1,3} ?:", 0), rest=text.str.replace(r"^\d{1,3} ?:", ""))
        .with_columns(
            number=pl.col("rest").str.extract(_NUMBER, 0),
            words=pl.col("rest").str.replace(_NUMBER, " ").str.strip_chars(" :/,()[]"),
        )
        .with_columns(digits=number.str.replace_many([" ", ".", "-"], [""]))
    )
    cells = cells.with_columns(
        named=bank_codes(cells["code"].str.strip_chars(" :").fill_null(cells["words"]))
    )
    digits, named, shown = pl.col("digits"), pl.col("named"), pl.col("written").str.slice(0, 40)
    with_holder = words.str.contains(r"^[가-힣 ()]+$") & (digits.str.len_bytes() >= 10)
    readable = (
        digits.str.contains("[0-9]")
        & (digits.str.len_bytes() <= MOST_DIGITS)
        & ~text.str.contains(r"^\d+\.\d+$|^-")
        & ~words.str.contains(r"\d")
        & ((words == "") | named.is_not_null() | with_holder)
    )
    fault = (
        pl.when(text.str.contains(SCIENTIFIC))
        .then(pl.format(_ROUNDED, shown))
        .when(~readable.fill_null(False))
        .then(pl.format(_NO_ACCOUNT, shown))
        .when(named != pl.col("bank"))
        .then(pl.format("the account '{}' names another bank than {}", shown, "bank"))
    )
    account = pl.concat_str(pl.coalesce(named, "bank"), digits, separator=":", ignore_nulls=True)
    return cells.select(account=account, fault=fault, bare=pl.when(text == digits).then(digits))


def _rounded() -> pl.Expr:
    """Excel shows six digits of a number that has twelve or more, and stores fifteen of a longer one."""
    bare = pl.col("bare")
    round_number = bare.str.contains(r"^[1-9]\d{5}0{6,}$")
    # Among 110000000001 and 110000000002, 110000000000 is one of a series.
    in_series = bare.str.head(-3).is_in(bare.filter(~round_number).str.head(-3).implode())
    long = bare.str.contains(r"^[1-9]\d{15}$")
    return (round_number & ~in_series) | (long & bare.str.ends_with("0").filter(long).all())
