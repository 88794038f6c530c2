MATCH (n:LABEL {id: $id})EDGE(m:OTHER)
WHERE coalesce(SECOND, $since) >= $since AND coalesce(SECOND, $since) < $until
RETURN m.id AS neighbour, sum(coalesce(WEIGHT, 0)) AS weight
ORDER BY weight DESC, neighbour LIMIT $most
