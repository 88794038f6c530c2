MATCH (c:Call) WHERE c.id IN $calls
RETURN c.id AS `call`
