MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
MATCH (c)-[:STATES]->(f:Fact)-[:SUBJECT]->(e:Entity)
RETURN f.id AS source, e.id AS target
