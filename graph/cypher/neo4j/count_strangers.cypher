MATCH (n) WHERE NOT n:Ringtrace
WITH n LIMIT 1
RETURN count(n)
