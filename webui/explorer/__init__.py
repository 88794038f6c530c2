"""Nodes and edges as the explorer and the console show them."""
