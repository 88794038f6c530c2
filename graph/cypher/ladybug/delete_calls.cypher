MATCH (c:Call) WHERE c.id IN $calls
DETACH DELETE c
