UNWIND $ids AS id
MATCH (a:Ringtrace)-[t:TRANSFER {id: id}]->(b:Ringtrace)
DELETE t
WITH a, b
UNWIND [a, b] AS p
WITH DISTINCT p WHERE p:Party AND NOT (p)-[:TRANSFER]-()
DETACH DELETE p
