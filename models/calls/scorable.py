"""Which texts say enough, in Korean, to be scored. The others are never called safe."""

import polars as pl

from records.frames import Reason

FEWEST_DISTINCT_SYLLABLES = 12
# A Korean word has about a third as many letters as its English twin, so a call that is half Korean passes.
LEAST_HANGUL_SHARE = 0.2


def count_syllables(text: pl.Expr) -> pl.Expr:
    """A syllable is three bytes of UTF-8, so they can be counted with no match for each."""
    plain = text.str.replace_all(r"[^\x00-\x7f가-힣]+", "")
    return (plain.str.len_bytes() - plain.str.len_chars()) // 2


def _distinct(text: pl.Expr) -> pl.Expr:
    return text.str.extract_all("[가-힣]").list.n_unique()


def why_not_scored(text: pl.Expr, syllables: pl.Expr | None = None) -> pl.Expr:
    """The reason, or null for a text that can be scored. With no `syllables` it counts them at each use."""
    syllables = count_syllables(text) if syllables is None else syllables
    doubtful = pl.when(syllables < LEAST_HANGUL_SHARE * text.str.len_chars()).then(text)
    # O and X stand for masked names in Korean transcripts.
    foreign = doubtful.str.count_matches(r"[\p{L}--[가-힣OXox]]")
    short = pl.when(syllables <= 400).then(text)
    # An opening mostly has enough by itself, and then the rest need not be taken apart.
    distinct = _distinct(pl.when(_distinct(short.str.head(40)) < FEWEST_DISTINCT_SYLLABLES).then(text))
    return (
        pl.when(text.str.strip_chars() == "")
        .then(pl.lit(Reason.EMPTY.value))
        .when(syllables < LEAST_HANGUL_SHARE * (syllables + foreign))
        .then(pl.lit(Reason.NOT_KOREAN.value))
        .when(distinct < FEWEST_DISTINCT_SYLLABLES)
        .then(pl.lit(Reason.TOO_SHORT.value))
    )
