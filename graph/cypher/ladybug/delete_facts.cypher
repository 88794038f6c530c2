MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact)
DETACH DELETE f
