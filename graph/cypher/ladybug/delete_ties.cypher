// With a plain second MATCH, Ladybug would read every such edge. It cannot delete one that is null.
UNWIND $ids AS wanted
MATCH (m:LABEL {id: wanted})
OPTIONAL MATCH (m)EDGE()
WITH r WHERE r IS NOT NULL
DELETE r
