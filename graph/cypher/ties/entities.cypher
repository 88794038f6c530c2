// With a plain second MATCH, the embedded graph would read every fact that it has.
UNWIND $calls AS wanted
MATCH (c:Call {id: wanted})
OPTIONAL MATCH (c)-[:STATES]->(f:Fact)-[:SUBJECT|OBJECT]->(e:Entity)
RETURN c.id AS member, e.id AS entity, e.type AS type, e.name AS name,
       f.span_start AS fact_start, f.span_end AS fact_end
