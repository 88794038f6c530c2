MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(:Fact)-[r:QUALIFIED_BY]->(:Qualifier) WHERE r.attention IS NOT NULL
SET r.attention = NULL
