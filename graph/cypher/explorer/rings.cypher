MATCH (m)-[:IN_RING]->(n:Ring)
RETURN n.id AS ring, count(*) AS members
ORDER BY members DESC, ring LIMIT $most
