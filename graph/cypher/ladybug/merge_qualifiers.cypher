LOAD FROM 'Qualifier.parquet'
MERGE (q:Qualifier {id: id})
ON CREATE SET q.family = family, q.value = value
