"""How a long job says where it is."""

from collections.abc import Callable

# The stage's name, the calls done, and the calls in all where that is known.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """Shows nothing."""
