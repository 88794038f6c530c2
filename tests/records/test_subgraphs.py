import polars as pl

from records.frames import ENTITIES, FACTS, QUALIFIERS, Extraction
from records.subgraphs import subgraphs_of


def test_a_neighbourhood_stops_at_its_radius_and_stays_in_its_call():
    types = ["account", "caller", "victim", "amount"]  # a chain, with the only anchor at one end
    entities = [(call, i, kind, kind) for call in "ab" for i, kind in enumerate(types)]
    facts = [("a", i, "mention", "statement", i + 1, i, 0, 1) for i in range(3)]
    facts.append(("b", 0, "mention", "statement", 1, 2, 0, 1))
    extraction = Extraction(
        pl.DataFrame(entities, ENTITIES, orient="row"),
        pl.DataFrame(facts, FACTS, orient="row"),
        QUALIFIERS.to_frame(),
    )
    assert sorted(subgraphs_of(extraction).neighbourhoods.rows()) == [("a", 0, 0, 1), ("a", 0, 1, 2)]
    assert sorted(subgraphs_of(extraction, 3).neighbourhoods["hop"]) == [1, 2, 3]
