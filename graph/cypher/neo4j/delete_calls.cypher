MATCH (c:Call:Ringtrace) WHERE c.id IN $ids
OPTIONAL MATCH (c)-[:STATES]->(f:Fact:Ringtrace)-[:SUBJECT|OBJECT]->(e:Entity:Ringtrace)
DETACH DELETE c, f, e
