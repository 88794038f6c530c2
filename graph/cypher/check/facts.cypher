MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
MATCH (c)-[:STATES]->(f:Fact)
RETURN f.id, c.id AS `call`, f.number, f.relation, f.act, f.turn, f.role, f.quote, f.span_start, f.span_end,
       f.attention
