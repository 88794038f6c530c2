// An entity's id has no index, but it begins with its call's.
UNWIND $rows AS row
MATCH (c:Call {id: left(row.source, size(row.source) - size(last(split(row.source, ':'))) - 1)})
MATCH (c)-[:STATES]->()-[:SUBJECT|OBJECT]->(e) WHERE e.id = row.source
WITH DISTINCT e, row.target AS target
MATCH (t:TARGET {id: target})
CREATE (e)-[:REFERS_TO]->(t)
