"""The embedded graph: Ladybug, in a process of its own that every client of a workspace shares."""
