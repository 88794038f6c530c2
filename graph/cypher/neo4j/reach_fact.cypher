// Goes before a statement that looks a fact up by its id, which has no index.
MATCH (c:Call)-[:STATES]->(n:Fact) WHERE c.id IN $calls AND n.id IN $ids
WITH n
