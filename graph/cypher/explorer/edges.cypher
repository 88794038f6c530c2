// With a plain second MATCH, the embedded graph would read every edge of the type.
UNWIND $ids AS wanted
MATCH (n:LABEL {id: wanted})
OPTIONAL MATCH (n)EDGE(m:OTHER)
WITH n.id AS source, m.id AS target, r WHERE target IN $targets
RETURN source, target, r
