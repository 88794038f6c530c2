MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
MATCH (c)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(e:Entity)
RETURN DISTINCT e.id, e.number, e.type, e.name
