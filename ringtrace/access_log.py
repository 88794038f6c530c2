"""The log of access, for what is read without the web app."""

from pathlib import Path
from typing import Any

from casefile import audit
from casefile.access import Access
from casefile.folder import Casefile
from ringtrace.minimal.typed import logged


def log_access(workspace: Path, action: str, **detail: Any) -> None:
    """Under the name of the operating system's user, with secrets masked."""
    from ingest.redaction import redacted

    casefile = Casefile(workspace)
    entry = logged(casefile, redacted(detail)) | {"address": "command line"}
    with Access(casefile.folder).write() as db:
        audit.log(db, action, entry)
