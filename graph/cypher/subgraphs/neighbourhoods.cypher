MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact), (s:Entity)<-[:SUBJECT]-(f)-[:OBJECT]->(o:Entity)
WITH c.id AS id, f.number AS fact, s.number AS subject, o.number AS object,
     CASE WHEN s.type IN $anchors THEN s.number END AS subject_anchor,
     CASE WHEN o.type IN $anchors THEN o.number END AS object_anchor
// Each entity, with its facts and the anchors at their other ends.
UNWIND [true, false] AS forward
WITH id, CASE WHEN forward THEN subject ELSE object END AS near,
     CASE WHEN forward THEN subject_anchor ELSE object_anchor END AS itself,
     collect(DISTINCT CASE WHEN forward THEN object_anchor ELSE subject_anchor END) AS others,
     collect(fact) AS facts
// Its facts are one hop from itself, if it is an anchor, and two from those others.
UNWIND coalesce(others, []) + [itself] AS anchor
WITH id, near, anchor, facts WHERE anchor IS NOT NULL
RETURN id AS `call`, anchor, facts AS fact, CASE WHEN anchor = near THEN 1 ELSE 2 END AS hop
