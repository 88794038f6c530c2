UNWIND $ids AS wanted
MATCH (m:LABEL {id: wanted})
OPTIONAL MATCH (m)EDGE(t)
WITH m.id AS member, label(t) AS kind, t.id AS node WHERE node IS NOT NULL
RETURN member, kind, node
