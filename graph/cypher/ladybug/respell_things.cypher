// A thing keeps no spelling of a call that has ceased to name it.
UNWIND $ids AS wanted
MATCH (t:LABEL {id: wanted})
OPTIONAL MATCH (t)<-[n:NAMES]-()
WITH t, min(n.value) AS spelling
SET t.value = spelling, t.common = CASE WHEN spelling IS NOT NULL THEN t.common END
