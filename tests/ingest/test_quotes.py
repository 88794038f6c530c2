import polars as pl

from ingest.quotes import quote
from ingest.transcript import prepare
from records.frames import FACTS, QUOTES

TEXTS, TURNS = prepare(
    pl.DataFrame({"call": ["b", "a"], "text": ["범인: 돈을 보내요\n고객: 싫어요", "여보세요"]})
)


def test_a_fact_gets_its_words_and_the_turn_where_they_begin():
    spans = [("b", 0, 7, 10), ("b", 1, 3, 9), ("a", 0, 0, 2)]
    facts = pl.DataFrame(spans, ["call", "fact", "start", "end"], orient="row").cast({pl.Int64: pl.Int32})
    assert quote(TEXTS, TURNS, facts).rows() == [
        ("b", 0, 1, "victim", "싫어요"),
        ("b", 1, 0, "perpetrator", "보내요\n싫어"),
        ("a", 0, 0, "unknown", "여보"),
    ]


def test_no_facts():
    assert quote(TEXTS, TURNS, pl.DataFrame(schema=FACTS)).schema == QUOTES
