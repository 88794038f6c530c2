LOAD FROM 'gone.parquet'
MATCH (a:Account {id: gone})
DETACH DELETE a
