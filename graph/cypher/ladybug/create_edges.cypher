// A row with an end that is not stored matches nothing.
LOAD FROM 'FILE.parquet'
MATCH (a:SOURCE {id: source})
WITH *
MATCH (b:TARGET {id: target})
CREATE (a)-[:TYPE {PROPERTIES}]->(b)
RETURN count(*)
