UNWIND $calls AS wanted
MATCH (c:Call {id: wanted})
RETURN min(offset(id(c))), max(offset(id(c)))
