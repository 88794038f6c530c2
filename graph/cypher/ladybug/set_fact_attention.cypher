LOAD FROM 'Fact.parquet'
MATCH (f:Fact {id: id})
SET f.attention = attention
