MATCH (c:Call) WHERE c.id IN $calls
// Each anchor, and the entities near it: itself, and the other end of each of its facts.
MATCH (c)-[:STATES]->(f:Fact)-[:SUBJECT|OBJECT]->(anchor:Entity) WHERE anchor.type IN $anchors
MATCH (f)-[:SUBJECT|OBJECT]->(near:Entity)
WITH c.id AS id, near, collect(DISTINCT anchor.number) AS anchors
// The facts of each near entity, gathered once however many anchors it is near.
MATCH (near)<-[:SUBJECT|OBJECT]-(reached:Fact)
WITH id, near.number AS via, anchors, collect(reached.number) AS facts
UNWIND anchors AS anchor
RETURN id AS `call`, collect(anchor) AS anchor,
       collect(CASE WHEN anchor = via THEN 1 ELSE 2 END) AS hop, collect(facts) AS fact
