// A fact or qualifier that the maps lack gets null, which removes its earlier attention.
UNWIND $scores AS row
MATCH (c:Call {id: row.id})
SET c += row
WITH c
MATCH (c)-[:STATES]->(f)
WITH f, f.id AS id
SET f.attention = $facts[id]
WITH f, id
MATCH (f)-[r:QUALIFIED_BY]->(q)
SET r.attention = $qualifiers[id + q.id]
