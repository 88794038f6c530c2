MATCH (n:LABEL {id: $id})-[r:TRANSFER]->(m:OTHER)
WHERE m.id = $target AND r.second >= $since AND r.second < $until
RETURN r.id AS transfer, r.at AS at, r.precision AS precision, r.amount AS amount, r.flagged AS flagged,
       r.inferred AS inferred
ORDER BY at, transfer LIMIT $most
