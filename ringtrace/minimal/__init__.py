"""Minimal workspaces. Calls are scored in memory, and nothing is stored until it has been disguised."""
