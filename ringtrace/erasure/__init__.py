"""Erasing calls and imports for good. The caller holds the workspace's lock.

All that can fail is tried first. The casefile then changes in one transaction, which also notes that old
bytes are left to be purged, so that any later run finishes an erasure that was killed.
"""
