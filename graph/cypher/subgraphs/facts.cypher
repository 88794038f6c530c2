MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact), (s:Entity)<-[:SUBJECT]-(f)-[:OBJECT]->(o:Entity)
RETURN c.id AS `call`, f.number AS fact, f.relation AS relation, f.act AS act,
       s.number AS subject, o.number AS object, f.span_start AS start, f.span_end AS `end`,
       s.type AS subject_type, s.name AS subject_name, o.type AS object_type, o.name AS object_name
