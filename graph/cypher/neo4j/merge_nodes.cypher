UNWIND $rows AS row
MERGE (n:LABEL:Ringtrace {id: row.id})
SET n = row
