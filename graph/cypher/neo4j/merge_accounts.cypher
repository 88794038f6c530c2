UNWIND $rows AS row
MERGE (a:Account:Ringtrace {id: row.id})
SET a += row
