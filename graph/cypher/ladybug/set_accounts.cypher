LOAD FROM 'Account.parquet'
MATCH (a:Account {id: id})
SET a.holder = holder, a.since = since, a.until = until, a.victim = victim, a.in_ledger = true
