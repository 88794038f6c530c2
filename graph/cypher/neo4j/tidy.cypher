// A thing keeps no spelling of a call that has ceased to name it.
MATCH (t) WHERE elementId(t) IN $left
OPTIONAL MATCH (t)<-[n:NAMES]-(:Ringtrace)
WITH t, min(n.value) AS spelling
SET t.value = spelling, t.common = CASE WHEN spelling IS NOT NULL THEN t.common END
WITH t WHERE t.value IS NULL AND NOT coalesce(t.in_ledger, false) AND NOT (t)<-[:IN_RING]-(:Ringtrace)
DETACH DELETE t
