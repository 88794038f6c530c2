MATCH (c:Call) WHERE c.id IN $calls
MATCH (c)-[:STATES]->(f:Fact)-[r:QUALIFIED_BY]->(q:Qualifier)
LOAD FROM 'QUALIFIED_BY.parquet' WHERE source = f.id AND target = q.id
SET r.attention = attention
