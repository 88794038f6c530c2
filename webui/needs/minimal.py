"""What people type, as a minimal workspace would hold it. In any other, each gives back what it was given."""

from typing import Any, Protocol


class Disguising(Protocol):
    def sought(self, text: str) -> list[str]:
        """What to search for, likeliest first."""

    def logged(self, detail: dict[str, Any]) -> dict[str, Any]:
        """For the log of access."""
