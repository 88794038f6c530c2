"""Numbers that are said digit by digit: where they are, how they read, and what they are numbers of."""
