"""How many threads torch may use."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from models.calls.design import NGRAMS, Design


@contextmanager
def threads_for(design: Design) -> Iterator[None]:
    """One, unless there is a transformer.

    The other layers are too small to gain from more, and on a busy machine their threads spend twenty
    times as long waiting for one another as working.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(1 if design.encoder == NGRAMS else before)
    try:
        yield
    finally:
        torch.set_num_threads(before)
