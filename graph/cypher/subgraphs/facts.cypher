MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact), (s:Entity)<-[:SUBJECT]-(f)-[:OBJECT]->(o:Entity)
RETURN c.id AS `call`, collect(f.number) AS fact, collect(f.relation) AS relation, collect(f.act) AS act,
       collect(s.number) AS subject, collect(o.number) AS object,
       collect(f.span_start) AS start, collect(f.span_end) AS `end`
