"""The fifth of a corpus that is kept for reporting, and never read for cues, tuning or training."""

import hashlib


def is_set_aside(group: str) -> bool:
    """By hash, so that the answer for a group does not depend on what else is in the table."""
    return int.from_bytes(hashlib.sha256(group.encode()).digest()[:8], "big") % 5 == 0
