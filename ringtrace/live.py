"""One call's score with the facts behind it, straight from its words."""

from collections import defaultdict
from typing import Any

import polars as pl

from ingest.quotes import quote
from ingest.transcript import prepare
from records.subgraphs import subgraphs_of
from ringtrace.screening import Screen


def explained(screen: Screen, words: str) -> dict[str, Any]:
    """A row of SCORES, the masked `text`, and its `facts`, most attended first.

    The frames are a few rows each, so they are joined as Python's own: a join costs Polars a millisecond.
    """
    texts, turns = prepare(pl.DataFrame({"call": ["live"], "text": [words]}))
    found = screen.extractor.extract(texts)
    scoring = screen.classifier.score(texts, subgraphs_of(found))
    entities = {entity: (kind, name) for _, entity, kind, name in found.entities.iter_rows()}
    attention = {fact: weight for _, fact, weight in scoring.fact_attention.iter_rows()}
    weighed = {row[:-1]: row[-1] for row in scoring.qualifier_attention.iter_rows()}
    qualifiers = defaultdict(list)
    for row in sorted(found.qualifiers.iter_rows()):
        qualifiers[row[1]].append({"family": row[2], "value": row[3], "attention": weighed.get(row)})
    facts = []
    for fact, quoted in zip(found.facts.to_dicts(), quote(texts, turns, found.facts).to_dicts(), strict=True):
        for end in ("subject", "object"):
            fact[f"{end}_type"], fact[end] = entities[fact[end]]
        number, second = fact["fact"], turns["second"][quoted["turn"]]
        more = {"attention": attention.get(number), "qualifiers": qualifiers[number], "second": second}
        facts.append(fact | quoted | more)
    facts.sort(key=lambda fact: -(fact["attention"] or 0))
    return scoring.scores.row(0, named=True) | {"text": texts["text"].item(), "facts": facts}
