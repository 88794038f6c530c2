// Goes before a statement that looks an entity up by its id, which has no index.
MATCH (c:Call)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(n:Entity) WHERE c.id IN $calls AND n.id IN $ids
WITH DISTINCT n
