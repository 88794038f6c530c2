from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.stores"]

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
