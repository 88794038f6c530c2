"""The product's own Cypher, one statement a file."""

from functools import cache
from importlib.resources import files


@cache
def statement(name: str) -> str:
    return files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")
