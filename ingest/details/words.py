"""The data files of this package, and the patterns made from their lists."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def lists(table: dict[str, str]) -> dict[str, tuple[str, ...]]:
    """Each list with its longest words first."""
    return {name: tuple(sorted(words.split(), key=len, reverse=True)) for name, words in table.items()}


def one_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


PHRASES = {section: lists(table) for section, table in read("phrases").items()}
