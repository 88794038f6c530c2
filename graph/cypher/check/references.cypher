MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
MATCH (c)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(e:Entity)
WITH DISTINCT e
MATCH (e)-[:REFERS_TO]->(t)
RETURN e.id AS source, t.id AS target
