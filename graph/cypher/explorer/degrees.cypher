UNWIND $ids AS wanted
MATCH (n:LABEL {id: wanted})
OPTIONAL MATCH (n)EDGE(m:OTHER)
WITH n.id AS source, m, coalesce(SECOND, $since) AS second
WHERE second >= $since AND second < $until
RETURN source, count(DISTINCT m) AS neighbours
