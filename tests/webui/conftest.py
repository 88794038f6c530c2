from tests.ringtrace.fixtures import *  # noqa: F403
from tests.webui.fixtures import *  # noqa: F403
