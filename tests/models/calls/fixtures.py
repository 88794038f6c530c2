"""Fixtures for tests that run a network."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest
import torch

from ingest.extractor import Extractor
from models.calls import examples
from models.evaluation import suite, trials
from ringtrace import evaluation


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On networks this small, a second thread only spins."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def extract():
    return Extractor().extract


@pytest.fixture(scope="module")
def quickly():
    """Ten invented calls of each label join the table, and a call has two crops."""
    some = examples.invented_calls().filter(pl.int_range(pl.len()).over("label") < 10)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(examples, "invented_calls", lambda: some)
        patch.setattr(examples, "MOST_CROPS_OF_A_CALL", 2)
        yield


def evaluate_here(*arguments, **options):
    """`evaluate_calls` with a thread for its worker, since a process spends seconds on imports."""

    def one_worker(count, context, start, given):
        return ThreadPoolExecutor(1, initializer=start, initargs=given)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(suite, "ProcessPoolExecutor", one_worker)
        patch.setattr(trials, "STEPS", 2)  # of adaptation, which `steps` does not shorten
        return evaluation.evaluate_calls(*arguments, **options)
