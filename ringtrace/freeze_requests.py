"""A trace's freeze requests, as files to print and to send."""

from collections.abc import Collection
from pathlib import Path

from casefile import audit, ledger
from casefile.folder import Casefile
from graph.tracing import Trace
from graph.tracing.requests import choose
from records.pseudonyms import NO_NUMBERS
from ringtrace.folders import unused
from webui.money import papers
from webui.money.letters import letters


def write_requests(
    casefile: Casefile,
    trace: Trace,
    folder: str | Path,
    leave_out: Collection[str] = (),
    include: Collection[str] = (),
) -> list[Path]:
    """A page and a workbook for each bank, readable by their owner alone.

    The folder must be new or empty: an earlier request left in it could be sent by mistake.
    """
    casefile.refuse_if_minimal(NO_NUMBERS)
    folder = unused(folder, "is not an empty folder. Name a new one for the requests.")
    requests = choose(trace, leave_out, include)
    with casefile.read() as db:
        sources = ledger.sources_of(db, requests.deposits["transfer"])
    files = papers.saved(letters(requests, sources), casefile.invented)
    contents = {folder / name: content for name, content in files.items()}
    with casefile.write() as db:
        audit.log(db, "export", {"what": "freeze requests", "accounts": requests.accounts.height})
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path, content in contents.items():
        path.touch(mode=0o600)
        path.write_bytes(content)
    return list(contents)
