"""A workspace from Python. The commands are thin wrappers of this."""

from pathlib import Path

from casefile.folder import Casefile
from records.errors import RingtraceError
from ringtrace.progress import Progress, silent
from ringtrace.settings import Settings
from ringtrace.workspace.imports import Imports
from ringtrace.workspace.intake import Intake
from ringtrace.workspace.judging import Judging
from ringtrace.workspace.privacy import Privacy
from ringtrace.workspace.reading import Reading
from ringtrace.workspace.rings import Rings
from ringtrace.workspace.serving import Serving
from ringtrace.workspace.upkeep import Upkeep

DEMO = Path(__file__).parents[1] / "demo_calls"
DEMO_CALLS = DEMO / "calls.csv"


class Workspace(Intake, Imports, Reading, Rings, Judging, Upkeep, Privacy, Serving):
    """A folder of calls and transfers. Opening creates nothing. Use it in a `with` block, or close it."""


def demo_files() -> list[Path]:
    return sorted(path for path in DEMO.iterdir() if path.name != "README.md")


def demo(path: str | Path | None = None, *, progress: Progress = silent) -> Workspace:
    """Put the invented case through the real pipeline, in a workspace that will never hold real calls."""
    workspace = Workspace(Settings().workspace(path, "demo-workspace"), progress=progress)
    casefile = Casefile.create(workspace.path, invented=True)
    if not casefile.invented:
        raise RingtraceError(f"{workspace.path} is for real calls. Give the demo a --workspace of its own.")
    with workspace, workspace._pipeline(casefile) as pipeline:
        refusals = pipeline.ingest(demo_files(), None).refusals
    if refusals:
        raise RingtraceError(f"{refusals[0]} Reinstall Ringtrace.")
    return workspace
