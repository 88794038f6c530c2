"""A folder that a command is about to fill."""

from pathlib import Path

from records.errors import RingtraceError


def unused(folder: str | Path, refusal: str = "exists. Give --out a new folder.") -> Path:
    """Raises unless it is absent or empty."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RingtraceError(f"{folder} {refusal}")
    return folder
