"""Scoring a call in progress."""

from typing import Any, Protocol


class Listening(Protocol):
    def score(self, text: str) -> dict[str, Any]:
        """A row of SCORES, with the masked `text` and its `facts`, by the model in force. Keeps nothing."""
