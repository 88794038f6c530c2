MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
MATCH (c)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(e:Entity)
WITH DISTINCT e
RETURN e.id, e.number, e.type, e.name
