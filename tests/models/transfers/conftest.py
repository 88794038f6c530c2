import pytest

from benchmarks.invented.workspaces import invent
from models.transfers.behaviour import Behaviour


@pytest.fixture(scope="session")
def mixed():
    return invent(seed=500, honest=60, first_mules=12, reported=0.3)


@pytest.fixture(scope="session")
def model(mixed):
    return Behaviour.fit(mixed.transfers, mixed.accounts, mixed.suspects)
