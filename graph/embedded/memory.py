"""How much memory the owner holds."""

import ctypes
import sys
from contextlib import suppress

import psutil


def held_bytes() -> int:
    """After handing back what has been freed, which glibc would otherwise keep: hundreds of megabytes."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)
    return int(psutil.Process().memory_info().rss)
