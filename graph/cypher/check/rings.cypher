MATCH (m)-[:IN_RING]->(r:Ring) WHERE m.id >= $first AND m.id < $last
RETURN m.id AS source, r.id AS target
