MATCH (a)-[l:LINKED]->(b) WHERE a.id >= $first AND a.id < $last
RETURN l.id, a.id AS source, b.id AS target, l.kind, l.strength, l.standing, l.reason
