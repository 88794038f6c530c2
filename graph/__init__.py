"""The graph: its schema, the store interface, both back ends and every Cypher query."""
