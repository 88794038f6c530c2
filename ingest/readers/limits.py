"""How much the readers take. Each limit is checked before the memory for it is spent."""

from records.errors import RingtraceError

MB = 1024**2

FILE_BYTES = 500 * MB
CALL_CHARACTERS = 1_000_000  # about two days of speech
SEGMENTS = 300_000  # of one call; AWS has one for each word
LINES = 10_000_000  # of a table
COLUMNS = 20_000  # more than a spreadsheet holds
CELLS = 50_000_000

WORKBOOK_CELLS = 30_000_000  # from A1 to each sheet's last value, since the empty ones take memory too
UNPACKED_TABLE_BYTES = 1024 * MB  # a workbook's XML, and the text of a workbook or a Parquet file
PAGE_CELLS = 10_000_000
KEY_ROUNDS = 1_000_000  # of hashing a workbook's password; Excel uses 100,000

JSON_BYTES = 200 * MB
JSON_VALUES = 10_000_000
JSON_DEPTH = 200  # the parser's own
BAD_LINES = 1000  # by which the bad lines of JSON Lines may outnumber the good

# A zip shares these with the zips inside it.
ZIP_BYTES = 1024 * MB
ZIP_MEMBERS = 100_000
ZIP_UNPACKED_BYTES = 4096 * MB
ZIP_RATIO = 200
ZIP_ANY_RATIO_BYTES = 50 * MB
ZIP_DEPTH = 5
FOLDER_DEPTH = 100

TOO_LONG = f"the call is longer than {CALL_CHARACTERS:,} characters; split it into separate calls"


def check(count: int, limit: int, things: str, advice: str = "split it") -> None:
    if count > limit:
        raise RingtraceError(f"it has more than {limit:,} {things}; {advice}")


def check_size(size: int, limit: int, what: str = "the file", advice: str = "split it") -> None:
    if size > limit:
        raise RingtraceError(f"{what} is larger than {limit // MB:,} MB; {advice}")


def check_table(rows: int, columns: int) -> None:
    check(rows, LINES, "rows")
    check(columns, COLUMNS, "cells in a row")
    check(rows * columns, CELLS, "cells")


def unpacked_from(packed: int) -> int:
    """The most bytes that a zip of this size may give."""
    return min(ZIP_UNPACKED_BYTES, max(ZIP_ANY_RATIO_BYTES, ZIP_RATIO * packed))
