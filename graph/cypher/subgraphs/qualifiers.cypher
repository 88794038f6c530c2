MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact)-[:QUALIFIED_BY]->(q:Qualifier)
RETURN c.id AS `call`, collect(f.number) AS fact, collect(q.family) AS family, collect(q.value) AS value
