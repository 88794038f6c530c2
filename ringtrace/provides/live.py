"""Scoring a call in progress, by the workspace's model in force."""

from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from casefile import scores
from records.errors import RingtraceError
from webui.needs.live import Listening
from webui.pipeline import Unavailable

if TYPE_CHECKING:
    from ringtrace.desk import Desk
    from ringtrace.screening import Screen

WARMING = (
    "상담원: 안녕하세요 고객님 주문하신 물건은 내일 오후에 도착합니다 비밀번호 1234 계좌를 확인해 주세요"
)


class Listener(Listening):
    def __init__(self, desk: "Desk") -> None:
        self._casefile = desk.casefile
        self._loaded: tuple[object, Screen] | None = None
        self._loading = Lock()

    def start(self) -> None:
        with suppress(RingtraceError):  # the first request is told
            self.score(WARMING)

    def score(self, text: str) -> dict[str, Any]:
        from ringtrace.live import explained

        return explained(self._screen(), text)

    def _screen(self) -> "Screen":
        from ringtrace.screening import Screen

        with self._casefile.read() as db:
            folder = scores.in_force(db)
        with self._loading:
            state = folder, _changed(folder)
            if self._loaded is None or self._loaded[0] != state:
                try:
                    self._loaded = state, Screen(folder)
                except RingtraceError as error:
                    raise Unavailable(str(error)) from error
            return self._loaded[1]


def _changed(folder: Path | None) -> list[int]:
    """A model may be trained again into a folder of the same name."""
    return [file.stat().st_mtime_ns for file in sorted(folder.glob("*.*"))] if folder else []
