from tests.ringtrace.fixtures import *  # noqa: F403
