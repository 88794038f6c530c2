// An exact match first, and then the shortest.
MATCH (n:LABEL) WHERE lower(n.PROPERTY) CONTAINS $text
WITH n.id AS id, size(n.PROPERTY) AS length
RETURN id, length ORDER BY length, id LIMIT $most
