// With a plain condition on the type, the embedded graph would start from every entity that it has.
MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact)-[:SUBJECT|OBJECT]->(e:Entity)
WITH c.id AS member, CASE WHEN e.type IN $types THEN e.id END AS entity, e.type AS type, e.name AS name,
     f.span_start AS fact_start, f.span_end AS fact_end
WHERE entity IS NOT NULL
RETURN member, entity, type, name, fact_start, fact_end
