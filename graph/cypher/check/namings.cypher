MATCH (m)-[n:NAMES]->(t) WHERE m.id >= $first AND m.id < $last
RETURN m.id AS source, t.id AS target, n.kind, n.value, n.role, n.forgeable, n.holder, n.quote, n.span_start,
       n.span_end
