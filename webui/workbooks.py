"""An exported sheet in its reader's language. CSV and JSON keep the names that programs rely on."""

import polars as pl

from webui.language import _, pgettext

# Besides those of the saved queries.
HEADINGS = """
    action agency assignee author balance balance_at callee caller case_number cause caution counterparty
    deceit decided_at decided_by delivery digest doubts duplicates exhibit file first form freeze
    freeze_day from_account from_balance from_name holds hop id id_a id_b import inferred invented item
    joined last member members memo method model name_a name_b note notices number officer other_sources
    outcome own_money_spent passed_over path payer place precision pretext read received refused review
    review_reason row rows second sequence serial sha256 sheet size speaker standing stored summary text
    thing title to_balance traced transfer turn undone_at undone_by value verdict verdict_at verdict_by
    victim victims weight_entity weight_lexical weight_structure words
""".split()  # noqa: SIM905
# Only these columns hold our own terms. Any other may hold a person's words, which are never changed.
_TERMS = {"status": None, "verdict": None, "standing": "link"}


def worded(frame: pl.DataFrame) -> pl.DataFrame:
    for name, context in _TERMS.items():
        if frame.schema.get(name) in (pl.String, pl.Categorical, pl.Enum):
            terms = frame[name].cast(pl.String)
            words = {
                one: pgettext(context, one) if context else _(one) for one in terms.drop_nulls().unique()
            }
            frame = frame.with_columns(terms.replace(words))
    headings = {name: pgettext("column", name) for name in frame.columns}
    shared = [*headings.values()]
    return frame.rename(
        {name: word if shared.count(word) == 1 else f"{word} ({name})" for name, word in headings.items()}
    )
