"""What runs on a worker. The scheduler imports this too, so all that is heavy waits for the first batch."""

import tempfile
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from records.errors import RingtraceError
from ringtrace.cluster.release import RELEASE

if TYPE_CHECKING:
    from ringtrace.screen import Screen

MOST_LOADED = 3  # models, for clients that share a cluster

_loading = Lock()
_loaded: "dict[tuple[str, str], Screen]" = {}


@dataclass(frozen=True)
class Job:
    """All that a batch's rows depend on, besides its calls."""

    release: str
    kit: str  # its digest
    device: str
    turns: bool


def other_release(who: str, theirs: str, ours: str) -> RingtraceError:
    return RingtraceError(
        f"{who} has Ringtrace {theirs}, and this machine has {ours}. Install the same on all."
    )


def classify_batch(job: Job, files: dict[str, bytes], batch: bytes) -> bytes | RingtraceError:
    """Frames travel as Arrow IPC. A refusal is returned, or Dask would log the arguments with it."""
    import polars as pl

    if job.release != RELEASE:
        return other_release("A worker that joined later", RELEASE, job.release)
    try:
        screen = _screen(job, files)
    except RingtraceError as error:
        return RingtraceError(f"On a worker: {error}")
    screen.classify(pl.read_ipc(BytesIO(batch)), job.turns).write_ipc(rows := BytesIO())
    return rows.getvalue()


def _screen(job: Job, files: dict[str, bytes]) -> "Screen":
    from ringtrace.cluster.kit import Kit
    from ringtrace.screen import Screen
    from ringtrace.settings import Settings

    key = job.kit, job.device
    with _loading:
        if key not in _loaded:
            with tempfile.TemporaryDirectory(prefix="ringtrace-", ignore_cleanup_errors=True) as folder:
                model, cues = Kit(files).unpack(Path(folder))
                _loaded[key] = Screen(model, job.device, Settings(ringtrace_cues=cues))
            if len(_loaded) > MOST_LOADED:
                del _loaded[next(iter(_loaded))]
        return _loaded[key]
