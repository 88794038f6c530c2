"""Which calls train, tune and test. No group is ever on two sides."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from sklearn.model_selection import StratifiedGroupKFold

from records.frames import Extraction

HELD = 0.15  # of the groups, for each of validation and test
SCENARIO_FOLDS = round(1 / HELD)

# The paper's scenario signature, as the relations or entity types that show each theme.
THEMES = {
    "authority": ["prosecutor", "investigator", "police", "regulator", "court"],
    "finance": ["bank", "lender", "account"],
    "credentials": ["security_code"],
    "urgency": ["create_urgency"],
    "threat": ["threaten"],
    "secrecy": ["warn_secrecy", "isolate"],
    "loan": ["loan_product"],
    "family": ["family_member"],
    "delivery": ["courier"],
}


@dataclass(frozen=True)
class Split:
    """`kind` is random, length or scenario. `sources` narrows the calls; training omits `without`."""

    kind: str = "random"
    sources: tuple[str, ...] = ()
    without: str = ""

    @property
    def name(self) -> str:
        return " ".join(
            filter(None, [self.kind, "+".join(self.sources), self.without and f"without {self.without}"])
        )

    def parts(self, calls: pl.DataFrame, seed: int) -> pl.Series:
        """Each call's part: train, validation, test, or null where it has none.

        `calls` has group, source, label, text, set_aside and scenario.
        """
        chosen = calls.with_row_index().filter(pl.col("source").is_in(self.sources) if self.sources else True)
        rng = np.random.default_rng(seed)
        groups = chosen.group_by("group").agg(pl.col("label", "set_aside").max()).sort("group")

        def some(eligible: pl.Expr) -> pl.Expr:
            """HELD of each label's groups, drawn from the eligible ones."""
            drawn = groups.with_columns(lot=pl.when(eligible).then(rng.random(len(groups))))
            drawn = drawn.filter((pl.col("lot").rank() <= (HELD * pl.len()).ceil()).over("label"))
            return pl.col("group").is_in(drawn["group"].implode())

        if self.kind == "random":
            # Cues were written on the other four fifths, so only set-aside calls make an honest test.
            test = some(pl.col("set_aside"))
        elif self.kind == "length":
            length = pl.col("text").str.len_chars()
            test = length <= length.quantile(0.25)
        else:
            scenario = chosen.select(pl.col("scenario").first().over("group")).to_series()
            folds = StratifiedGroupKFold(SCENARIO_FOLDS, shuffle=True, random_state=seed)
            _, rows = next(folds.split(chosen, chosen["label"], scenario))
            test = pl.int_range(pl.len()).is_in(rows.tolist())
        left_out = pl.col("source") == self.without
        test |= left_out & pl.col("set_aside") & (pl.col("label") == 0)
        tested = pl.col("group").is_in(chosen.filter(test)["group"].implode())
        part = (
            pl.when(test)
            .then(pl.lit("test"))
            .when(tested | left_out)
            .then(None)
            .when(some(~tested & ~pl.col("set_aside")))
            .then(pl.lit("validation"))
            .otherwise(pl.lit("train"))
        )
        parts = pl.repeat(None, len(calls), dtype=pl.String, eager=True)
        return parts.scatter(chosen["index"], chosen.select(part).to_series()).alias("part")


def scenarios(texts: pl.DataFrame, extraction: Extraction) -> pl.Series:
    """Each call's themes, and which quartile its length is in."""
    said = pl.concat(
        [extraction.entities.select("call", name="type"), extraction.facts.select("call", name="relation")]
    )
    themes = [
        pl.col("call").is_in(said.filter(pl.col("name").is_in(names))["call"].implode()).cast(pl.Int8)
        for names in THEMES.values()
    ]
    quartile = pl.col("text").str.len_chars().rank("min") * 4 // (pl.len() + 1)
    return texts.select(scenario=pl.concat_str(*themes, quartile)).to_series()
