MATCH (p:Party)-[t:TRANSFER]-() WHERE t.id >= $first AND t.id < $last
RETURN DISTINCT p.id, p.name, p.channel
