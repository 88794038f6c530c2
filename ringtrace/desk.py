"""All that the web app asks of the pipeline."""

import pkgutil
from collections import defaultdict
from importlib import import_module
from threading import Lock, RLock
from typing import TYPE_CHECKING, Any, Self

import polars as pl

from casefile.folder import Casefile
from graph.store import GraphStore
from ringtrace import provides
from ringtrace.settings import Settings
from ringtrace.workspace import Workspace
from webui.pipeline import Pipeline

if TYPE_CHECKING:
    from ringtrace.replay import Replay


class Desk(Pipeline):
    """Threads share it. Each part is made on first use, and a slow one holds up no other."""

    def __init__(self, casefile: Casefile, workspace: Workspace | None = None) -> None:
        self.casefile, self.settings = casefile, Settings()
        self.workspace = workspace or Workspace(casefile.folder)
        self._graph: GraphStore | None = None
        self._replay: Replay | None = None
        self._parts: dict[str, Any] = {}
        self._opening, self._loading = Lock(), Lock()
        self._making: defaultdict[str, RLock] = defaultdict(RLock)

    def score_by_turn(self, call: str) -> pl.DataFrame:
        with self._loading:
            from ringtrace.replay import Replay

            self._replay = self._replay or Replay(self.casefile)
        return self._replay.score_by_turn(call)

    def graph(self) -> GraphStore:
        with self._opening:
            self._graph = self._graph or self.workspace._healed_graph(self.casefile)
            return self._graph

    @property
    def has_graph(self) -> bool:
        return self._graph is not None

    def provide(self, need: type) -> Any:
        return self._part(need.__module__.rpartition(".")[2])

    def start(self) -> None:
        """Lets each part that has a `start` take up unfinished work, or load what is slow to load."""
        for module in pkgutil.iter_modules(provides.__path__):
            if hasattr(_provider(module.name), "start"):
                self._part(module.name).start()

    def close(self) -> None:
        for part in list(self._parts.values()):
            if hasattr(part, "close"):
                part.close()
        self._parts.clear()
        with self._opening:
            self._graph = None
            self.workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _part(self, topic: str) -> Any:
        with self._making[topic]:
            if topic not in self._parts:
                self._parts[topic] = _provider(topic)(self)
            return self._parts[topic]


def _provider(topic: str) -> type:
    """The class in ringtrace/provides/<topic>.py whose base is in webui/needs/<topic>.py."""
    found = vars(import_module(f"{provides.__name__}.{topic}")).values()
    (provider,) = {
        kind
        for kind in found
        if isinstance(kind, type)
        and any(base.__module__ == f"webui.needs.{topic}" for base in kind.__bases__)
        if not kind.__module__.startswith("webui.")
    }
    return provider
