MATCH ()-[t:TRANSFER]->()
LOAD FROM 'stale.parquet' WHERE stale = t.id
DELETE t
