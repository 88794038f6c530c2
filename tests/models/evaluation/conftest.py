from tests.models.calls.fixtures import *  # noqa: F403
