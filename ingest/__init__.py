"""File readers, and the way from a transcript to its turns and facts. Stores nothing."""
