"""The score of a stored call turn by turn, for the web app."""

from pathlib import Path
from threading import Lock

import polars as pl

from casefile import calls, scores
from casefile.folder import Casefile
from records.errors import RingtraceError
from records.pseudonyms import NO_WORDS
from ringtrace.screening import Screen
from webui.pipeline import Obstacle, Unavailable


class Replay:
    """Answers only with the model and cues that gave the stored score, so the last point is that score."""

    def __init__(self, casefile: Casefile) -> None:
        self._casefile = casefile
        self._screens: dict[tuple[str, str], Screen] = {}
        self._one_at_a_time = Lock()

    def score_by_turn(self, call: str) -> pl.DataFrame:
        if self._casefile.minimal:
            raise Unavailable(NO_WORDS)
        with self._casefile.read() as db:
            stored = scores.load(db, [call]).scores.row(0, named=True)
            if stored["score"] is None:
                raise Unavailable(Obstacle.NOT_SCORED)
            folder, cues = scores.folder_of(db, stored["model"]), calls.cues_of(db, call)
            texts, turns = calls.texts(db, [call]), calls.turns(db, [call])
        with self._one_at_a_time:
            return self._screen(folder, stored["model"], cues).score_by_turn(texts, turns)

    def _screen(self, folder: Path | None, version: str, cues: str) -> Screen:
        if (version, cues) not in self._screens:
            try:
                screen = Screen(folder)
            except RingtraceError as error:
                raise Unavailable(Obstacle.MODEL_GONE) from error
            if screen.classifier.version != version:
                raise Unavailable(Obstacle.MODEL_CHANGED)
            if screen.extractor.fingerprint != cues:
                raise Unavailable(Obstacle.CUES_CHANGED)
            self._screens[version, cues] = screen
        return self._screens[version, cues]
