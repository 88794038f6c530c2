"""What keeps a call from being flagged, however high its score: a flag needs facts behind it."""

import polars as pl

from models.calls.ragged import Indices
from records.frames import Reason

OPENING = ["impersonate", "state_purpose", "confirm_name"]
# Said by the listener, or by any honest desk. None of these does anything to the listener.
HARMLESS = ["mention", "offer_help", "request_service", "voice_doubt", "warn_of_fraud"]
RETOLD = ["hearsay", "warning", "screening"]
GREETING_SYLLABLES = 50
# A caller who does more than this cannot pass for a warning by adding warnings.
MOST_OWN_IN_A_RETELLING = 3


def objections(calls: pl.Series, facts: pl.DataFrame, syllables: Indices) -> pl.Series:
    """For each call, the reason that it cannot be flagged, or null.

    In public corpora nearly everyone who claims to be the police, or talks of a safe account, is a scammer.
    So the score cannot tell a real officer's greeting, or a friend's story, from the start of a scam.
    """
    deed, retold = ~pl.col("relation").is_in(OPENING + HARMLESS), pl.col("act").is_in(RETOLD)
    counts = facts.group_by("call").agg(own=(deed & ~retold).sum(), retold=(deed & retold).sum())
    own, told = pl.col("own"), pl.col("retold")
    return (
        pl.DataFrame({"call": calls, "syllables": syllables})
        .join(counts, on="call", how="left", maintain_order="left")
        .select(
            objection=pl.when(own.is_null())
            .then(pl.lit(Reason.NO_FACTS.value))
            .when(own + told == 0, pl.col("syllables") < GREETING_SYLLABLES)
            .then(pl.lit(Reason.GREETING.value))
            .when(told >= 2, told > own, own <= MOST_OWN_IN_A_RETELLING)
            .then(pl.lit(Reason.RETOLD.value))
        )
        .to_series()
    )
