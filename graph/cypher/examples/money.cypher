MATCH (a:Account)-[t:TRANSFER]->(b:Account)
WHERE t.flagged
RETURN a, t, b LIMIT 50
