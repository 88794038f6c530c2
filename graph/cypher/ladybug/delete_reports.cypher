UNWIND $ids AS wanted
MATCH (r:Report {id: wanted})
DETACH DELETE r
