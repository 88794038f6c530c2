"""The record of a workspace: evidence files, and one SQLite file for all that derives from them."""
