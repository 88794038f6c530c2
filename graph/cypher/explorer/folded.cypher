UNWIND $ids AS wanted
MATCH (n:LABEL {id: wanted})
OPTIONAL MATCH (n)-[r:TRANSFER]->(m:OTHER)
WITH n.id AS source, m.id AS target, r.amount AS amount, r.second AS second, r.flagged AS flagged,
     r.inferred AS inferred
WHERE target IN $targets AND second >= $since AND second < $until
RETURN source, target, count(*) AS transfers, sum(amount) AS total, min(second) AS earliest,
       max(second) AS latest, sum(CASE WHEN flagged THEN 1 ELSE 0 END) AS flags,
       sum(CASE WHEN inferred THEN 1 ELSE 0 END) AS inferences
