LOAD FROM 'LABEL.parquet'
MATCH (t:LABEL {id: id})
SET t.common = common, t.value = CASE WHEN t.value < value THEN t.value ELSE value END
