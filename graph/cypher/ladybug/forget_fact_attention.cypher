MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact) WHERE f.attention IS NOT NULL
SET f.attention = NULL
