MATCH (p:Party)-[t:TRANSFER]-() WHERE t.id >= $first AND t.id < $last
WITH DISTINCT p
RETURN p.id, p.name, p.channel
