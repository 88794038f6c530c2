"""Walking the graph from a node: what is next to it, what joins a set of nodes, and paths."""
