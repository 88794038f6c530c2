MATCH (c:Call)-[n:NAMES]->(a:Account)
WHERE n.role = 'pay to'
RETURN c, n, a LIMIT 50
