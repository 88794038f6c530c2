"""The three readings of a call that MVGC fuses."""
