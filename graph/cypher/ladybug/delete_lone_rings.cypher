UNWIND $ids AS wanted
MATCH (g:Ring {id: wanted})
OPTIONAL MATCH (g)<-[r:IN_RING]-()
WITH g, count(r) AS members WHERE members = 0
DETACH DELETE g
