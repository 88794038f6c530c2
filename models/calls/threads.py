"""How many threads torch may use."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

import torch

from models.calls.design import NGRAMS, Design

_lock = Lock()
_usual: list[int] = []  # once for each thread that is inside


@contextmanager
def threads_for(design: Design) -> Iterator[None]:
    """One, unless there is a transformer.

    The other layers are too small to gain from more, and on a busy machine their threads spend twenty
    times as long waiting for one another as working.
    """
    with _lock:
        # A new thread starts from the number last set, which another may have lowered.
        own = torch.get_num_threads()
        before = _usual[0] if _usual else own
        _usual.append(before)
        torch.set_num_threads(1 if design.encoder == NGRAMS else before)
    try:
        yield
    finally:
        with _lock:
            torch.set_num_threads(_usual.pop())
