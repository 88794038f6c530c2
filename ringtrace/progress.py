"""How a long job says where it is."""

from collections.abc import Callable

# The stage's name, the calls done, and the calls in all where that is known.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """Shows nothing."""


class Stage:
    """Counts the calls done, of a known total. With none to do it says nothing."""

    def __init__(self, progress: Progress, name: str, total: int) -> None:
        self._progress, self._name, self._total, self._done = progress, name, total, 0
        if total:
            self.advance(0)

    def advance(self, done: int) -> None:
        self._done += done
        self._progress(self._name, self._done, self._total)
