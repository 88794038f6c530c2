from tests.models.calls.fixtures import *  # noqa: F403
from tests.ringtrace.fixtures import no_settings_of_the_developers  # noqa: F401
