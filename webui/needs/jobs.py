"""Long writes, which run outside the web process."""

from typing import Any, Protocol

from casefile.jobs import Jobs


class Working(Protocol):
    jobs: Jobs

    def queue(
        self, job: str, kind: str, title: str, detail: dict[str, Any], delivery: int | None, password: str
    ) -> None:
        """Never waits for the casefile. The password stays in memory."""

    def cancel(self, job: str) -> bool:
        """False once the job has started."""

    def wake(self) -> None:
        """Has the worker bring the graph and the evidence folder up to date. Returns at once."""
