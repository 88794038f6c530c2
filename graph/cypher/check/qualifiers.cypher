MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
MATCH (c)-[:STATES]->(f:Fact)-[r:QUALIFIED_BY]->(q:Qualifier)
RETURN f.id AS source, q.id AS target, q.family, q.value, r.attention
