UNWIND $ids AS wanted
MATCH (n:LABEL {id: wanted})
OPTIONAL MATCH (n)EDGE(m:OTHER)
WITH n.id AS source, m.id AS target, coalesce(SECOND, $since) AS second, REMARK AS remark
WHERE target IS NOT NULL AND second >= $since AND second < $until
RETURN DISTINCT source, target, remark
