"""The experiments of the MVGC paper, and those that test it on unfamiliar calls."""
