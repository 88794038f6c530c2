import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.stores"]

gc.set_threshold(200_000)  # as on the command line: the default searches torch's modules again and again

IN_PARALLEL = "PYTEST_XDIST_WORKER" in os.environ
if IN_PARALLEL:  # each core has a worker already, so more threads only spin
    for pool in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(pool, "1")

settings.register_profile(
    "quick", max_examples=50, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpus_path():
    path = Path(__file__).parents[2] / "shared" / "data" / "calls.csv"
    if not path.exists():
        pytest.skip("the corpus of real calls is not beside the checkout")
    return path


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """In parallel, a file's tests share their fixtures, and the tests that empty Neo4j take turns."""
    for item in items:
        shared = "empty_neo4j" in item.fixturenames or "neo4j" in item.name
        item.add_marker(pytest.mark.xdist_group("neo4j" if shared else item.path.stem))
    if IN_PARALLEL:  # the longest group starts first
        items.sort(key=lambda item: item.get_closest_marker("xdist_group").args != ("neo4j",))
