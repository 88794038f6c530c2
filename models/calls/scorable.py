"""Which texts say enough, in Korean, to be scored. The others are never called safe."""

import polars as pl

from records.frames import Reason

FEWEST_DISTINCT_SYLLABLES = 12
# A Korean word has about a third as many letters as its English twin, so a call that is half Korean passes.
LEAST_HANGUL_SHARE = 0.2


def why_not_scored(text: pl.Expr) -> pl.Expr:
    """The reason, or null for a text that can be scored."""
    hangul = text.str.replace_all("[^가-힣]+", "")
    # O and X stand for masked names in Korean transcripts.
    foreign = text.str.replace_all(r"[\P{L}가-힣OXox]+", "").str.len_chars()
    syllables = hangul.str.len_chars()
    distinct = hangul.str.head(400).str.extract_all(".").list.n_unique()
    return (
        pl.when(text.str.strip_chars() == "")
        .then(pl.lit(Reason.EMPTY.value))
        .when(syllables < LEAST_HANGUL_SHARE * (syllables + foreign))
        .then(pl.lit(Reason.NOT_KOREAN.value))
        .when((syllables <= 400) & (distinct < FEWEST_DISTINCT_SYLLABLES))
        .then(pl.lit(Reason.TOO_SHORT.value))
    )
