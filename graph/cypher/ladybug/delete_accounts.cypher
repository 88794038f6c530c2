LOAD FROM 'gone.parquet'
MATCH (a:Account {id: gone})
WITH a WHERE a.value IS NULL
DETACH DELETE a
