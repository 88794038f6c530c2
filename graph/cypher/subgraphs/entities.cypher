MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(e:Entity)
WITH DISTINCT c.id AS id, e
RETURN id AS `call`, collect(e.number) AS entity, collect(e.type) AS type, collect(e.name) AS name
