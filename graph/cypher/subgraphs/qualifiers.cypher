MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact)-[:QUALIFIED_BY]->(q:Qualifier)
RETURN c.id AS `call`, f.number AS fact, q.family AS family, q.value AS value
