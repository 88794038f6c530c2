MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(e:Entity)
DETACH DELETE e
