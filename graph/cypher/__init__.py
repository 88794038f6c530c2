"""The product's own Cypher, one statement a file."""

from functools import cache
from importlib.resources import files


@cache
def statement(name: str, **words: str) -> str:
    """`words` fill the places that no parameter can, such as a label's. They never come from a user."""
    cypher = files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
    for place, word in words.items():
        cypher = cypher.replace(place, word)
    return cypher
