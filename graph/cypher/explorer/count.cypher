// What has no time passes any period.
MATCH (n:LABEL {id: $id})EDGE(m:OTHER)
WHERE coalesce(SECOND, $since) >= $since AND coalesce(SECOND, $since) < $until
RETURN count(DISTINCT m.id) AS neighbours, count(*) AS edges, sum(coalesce(WEIGHT, 0)) AS weight
