UNWIND $calls AS wanted
MATCH (c:Call {id: wanted})
RETURN offset(id(c)), c.status IS NOT NULL
