"""The server's worker."""

from typing import TYPE_CHECKING

from ringtrace.worker.foreman import Foreman
from webui.needs.jobs import Working

if TYPE_CHECKING:
    from ringtrace.desk import Desk


class Workshop(Foreman, Working):
    def __init__(self, desk: "Desk") -> None:
        super().__init__(desk.casefile)

    def start(self) -> None:
        """Having this makes the server create it, and a foreman takes up unfinished jobs at once."""
