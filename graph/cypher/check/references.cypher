// The embedded graph does not heed a WITH DISTINCT here, so the totals are what show a doubled edge.
MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
MATCH (c)-[:STATES]->(:Fact)-[:SUBJECT|OBJECT]->(e:Entity)-[:REFERS_TO]->(t)
RETURN DISTINCT e.id AS source, t.id AS target
