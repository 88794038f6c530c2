UNWIND $rows AS row
MERGE (t:LABEL:Ringtrace {id: row.id})
ON CREATE SET t = row
ON MATCH SET t.common = row.common, t.value = CASE WHEN t.value < row.value THEN t.value ELSE row.value END
