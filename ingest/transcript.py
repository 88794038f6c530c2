"""From a transcript as written to masked words, one turn a line."""

import re
from collections.abc import Callable

import numpy as np
import polars as pl

from ingest.labels import find_labels
from ingest.masking import mask
from ingest.speakers import role_of
from ingest.stamps import STAMP, mark_stamps
from ingest.stretch_times import Stretch, timed_stretches
from records.frames import TEXTS, TURNS, conform

_BATCH_BYTES = 4_000_000  # each step copies the text, so a large table is taken in parts
_LONG_LINE = 100
_LONGEST_TURN = 200  # of those with no label
_SENTENCE_ENDS = ["?", "!", "다.", "요.", "죠.", "까.", "니다", "세요", "어요", "고요", "데요", "죠"]
_PIECE = re.compile(rf".{{1,{_LONGEST_TURN}}}(?: |$)|.{{{_LONGEST_TURN}}}")
_MAY_HAVE_LABELS = r"[:\[(【<]|[자rR][\s_]?\d"
_HAS_TIME = re.compile(r":\s?[0-5]")
# Clova Note's title, date and owner, up to the time of the first turn.
_HEADING = re.compile(rf"[^{STAMP}]{{0,150}}\d{{4}}\s?[./년-]\s?\d\d?\s?[./월-]\s?\d.{{0,100}}", re.DOTALL)
_FOOTER = "\nclovanote.naver.com"
_STRETCHES = pl.Schema(
    {"row": pl.UInt32(), "speaker": pl.String(), "second": pl.Float64(), "text": pl.String()}
)


def prepare(raw: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Normalises, splits and masks DataFrame[call, text] into TEXTS, in the same order, and TURNS."""
    raw = raw.select(pl.col("call").cast(pl.String), pl.col("text").cast(pl.String).fill_null(""))
    batch = pl.col("text").str.len_bytes().cast(pl.Int64).cum_sum() // _BATCH_BYTES
    batches = raw.with_columns(batch=batch).partition_by("batch") or [raw]
    texts, turns = zip(*map(_prepared, batches), strict=True)
    return pl.concat(texts), pl.concat(turns)


def _prepared(raw: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    calls = raw.select("call", text=_normalised(raw["text"])).with_row_index("row")
    turns = _turns(_by_speaker(calls))
    # Each call's turns are in order, so a turn's place is a running total, less that at the call's start.
    rows, ends = (
        turns["row"].to_numpy(),
        np.cumsum(turns["text"].str.len_chars().to_numpy() + 1, dtype=np.int64),
    )
    starts, first = np.append(0, ends)[:-1], np.searchsorted(rows, np.arange(calls.height))[rows]
    roles = {speaker: role_of(speaker) for speaker in turns["speaker"].drop_nulls().unique()}
    turns = turns.with_columns(
        call=calls["call"].gather(rows),
        turn=np.arange(len(rows)) - first,
        start=starts - starts[first],
        end=ends - starts[first] - 1,
        role=pl.col("speaker").replace_strict(roles, default="unknown", return_dtype=pl.String),
    )
    joined = turns.set_sorted("row").group_by("row").agg(pl.col("text").str.join("\n"))
    texts = calls.drop("text").join(joined, on="row", how="left", maintain_order="left")
    return conform(texts.with_columns(text=mask(texts["text"].fill_null(""))), TEXTS), conform(turns, TURNS)


def _normalised(texts: pl.Series) -> pl.Series:
    """Composed, with nothing invisible, and one space or line break for each run of white space."""
    unusual = texts.str.contains(r"[^ -~\n가-힣]").arg_true()
    plain = (
        texts.gather(unusual)
        .str.replace_all(r"[[\p{Cc}\p{Default_Ignorable_Code_Point}]--\s]+", "")
        .str.normalize("NFKC")
        .str.replace_all(r"[\r\v\f\x85\u2028\u2029]", "\n")
        .str.replace_all(r"[\s--[ \n]]", " ")
    )
    texts = texts.clone().scatter(unusual, plain)
    loose = texts.str.contains("[ \n]{2}").arg_true()
    tight = texts.gather(loose).str.replace_all("  +", " ").str.replace_all(r" \n\s*|\n\s+", "\n")
    return texts.scatter(loose, tight).str.strip_chars()


def _by_speaker(calls: pl.DataFrame) -> pl.DataFrame:
    """A row for the words after each label, and one with no speaker for the words before the first."""
    marked = calls["text"].str.contains(_MAY_HAVE_LABELS)
    rows: list[int] = []
    stretches: list[Stretch] = []
    for row, text in calls.filter(marked).select("row", "text").iter_rows():
        text, times = mark_stamps(text.removesuffix(_FOOTER)) if _HAS_TIME.search(text) else (text, [])
        labels = find_labels(text)
        start = labels[0].start if labels else 0
        headed = labels and STAMP in text[start : labels[0].end] and _HEADING.fullmatch(text, 0, start)
        stretches += timed_stretches(text, start if headed else 0, labels, times)
        rows += [row] * (len(stretches) - len(rows))
    labelled = pl.DataFrame([rows, *zip(*stretches, strict=True)] if rows else None, _STRETCHES, orient="col")
    return pl.concat([labelled, calls.filter(~marked).select("row", "text")], how="diagonal").sort(
        "row", maintain_order=True
    )


def _turns(stretches: pl.DataFrame) -> pl.DataFrame:
    """A label's words are one turn. Words with no label are cut at lines, then sentences, then spaces."""
    text = pl.col("text")
    lines = stretches.with_columns(text.str.replace_all(rf"\s?{STAMP}\s?", "\n"))
    labelled = pl.col("speaker").is_not_null()
    lines = lines.with_columns(
        pl.when(labelled).then(text.str.replace_all("\n", " ", literal=True)).otherwise(text)
    )
    turns = _cut(_cut(_lines(lines), _LONG_LINE, _at_sentences), _LONGEST_TURN, _at_spaces)
    return turns.with_columns(text.str.strip_chars()).filter(text != "")


def _lines(stretches: pl.DataFrame) -> pl.DataFrame:
    return stretches.with_columns(pl.col("text").str.split("\n")).explode("text")


def _cut(lines: pl.DataFrame, longest: int, break_up: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    texts = lines["text"].clone()
    long = (lines["speaker"].is_null() & (texts.str.len_chars() > longest)).arg_true()
    return _lines(lines.with_columns(texts.scatter(long, break_up(texts.gather(long)))))


def _at_sentences(lines: pl.Series) -> pl.Series:
    return lines.str.replace_many(
        [end + " " for end in _SENTENCE_ENDS], [end + "\n" for end in _SENTENCE_ENDS]
    )


def _at_spaces(lines: pl.Series) -> pl.Series:
    return pl.Series(["\n".join(_PIECE.findall(line)) for line in lines], dtype=pl.String)
