UNWIND $ids AS wanted
MATCH (c:Call {id: wanted})
OPTIONAL MATCH (c)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(e:Entity)-[:REFERS_TO]->()
WITH e.id AS entity WHERE entity IS NOT NULL
RETURN DISTINCT entity
