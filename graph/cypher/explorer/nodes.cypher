UNWIND $ids AS wanted
MATCH (n:LABEL {id: wanted})
RETURN n
