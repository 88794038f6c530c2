MATCH ()-[t:TRANSFER]->()
LOAD FROM 'stale.parquet' WHERE stale = t.id
RETURN count(*)
