LOAD FROM 'gone.parquet'
MATCH (a:Account {id: gone})
SET a.holder = NULL, a.since = NULL, a.until = NULL, a.victim = NULL, a.in_ledger = false
RETURN a.id
