"""One view of each open casefile's ledger, read again when the ledger changes."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from sqlite3 import Connection
from threading import Lock
from weakref import WeakKeyDictionary

from casefile import ledger, pages
from casefile.folder import Casefile
from casefile.ledger_view import LedgerView

WORTH_WAITING = 50_000  # transfers, which are read in about the time that a page may take


@dataclass
class _Held:
    stamp: object = None
    view: LedgerView | None = None
    reading: Future[None] | None = None
    lock: Lock = field(default_factory=Lock)


_HELD: WeakKeyDictionary[Casefile, _Held] = WeakKeyDictionary()
_READER = ThreadPoolExecutor(1, "ledger")


def current(casefile: Casefile, *, exact: bool = False) -> LedgerView:
    """While a large ledger is being read again, the view before it, unless it must be `exact`."""
    held = _HELD.setdefault(casefile, _Held())
    while True:
        with casefile.read() as db:
            stamp = _stamp(db)
        with held.lock:
            if held.view and held.stamp == stamp:
                return held.view
            failed = held.reading and held.reading.done() and held.reading.exception()
            if held.reading is None or held.reading.done():
                held.reading = _READER.submit(_read, casefile, held)
            view, reading = held.view, held.reading
        if view and view.transfers.height > WORTH_WAITING and not (exact or failed):
            return view
        reading.result()


def warm(casefile: Casefile) -> None:
    """Start reading, so that the first page need not wait."""
    held = _HELD.setdefault(casefile, _Held())
    with held.lock:
        held.reading = held.reading or _READER.submit(_read, casefile, held)


def _read(casefile: Casefile, held: _Held) -> None:
    with casefile.read() as db:
        stamp, view = _stamp(db), LedgerView(db)
    for column in ("score", "at", "amount"):
        view.order(column)
    with held.lock:
        held.stamp, held.view = stamp, view


def _stamp(db: Connection) -> object:
    """A second file that tells of the same transfers changes their sources, but not the revision."""
    return ledger.revision(db), pages.stamp(db)
