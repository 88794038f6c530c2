LOAD FROM 'Report.parquet'
MATCH (r:Report {id: id})
SET r.name = name, r.at = at, r.second = second, r.amount = amount
