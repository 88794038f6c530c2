"""One identifier, at its place in a Squeezed text."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from records.links import Mention, Role


class Found(NamedTuple):
    kind: Mention
    value: str
    start: int
    end: int
    role: Role = Role.CONTACT
    shared: bool = False  # by everyone, so that it links nothing
    weight: float = 1.0
    bank: str | None = None
    holder: str | None = None


def listed(name: str) -> dict[str, Any]:
    """A data file of this package."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
