"""How alike two calls' words are, through a speech engine's errors. Needs no torch, and stores nothing."""
