UNWIND $parties AS row
MERGE (p:Party:Ringtrace {id: row.id}) ON CREATE SET p = row
