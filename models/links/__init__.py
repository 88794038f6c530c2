"""Which calls and reports are linked, how strongly, and which of them form a ring."""
