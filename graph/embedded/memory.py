"""How much memory a process holds."""

import ctypes
import sys
from contextlib import suppress

import psutil


def hand_back() -> None:
    """What has been freed, which glibc would otherwise keep: hundreds of megabytes."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)


def held_bytes() -> int:
    hand_back()
    return int(psutil.Process().memory_info().rss)
