// A party has transfers with one account alone. An account that something names has a value, and stays.
MATCH (a:Account:Ringtrace) WHERE a.id IN $ids
CALL (a) { MATCH (a)-[:TRANSFER]-(p:Party:Ringtrace) DETACH DELETE p }
CALL (a) { MATCH (a)-[t:TRANSFER]-(:Ringtrace) DELETE t }
SET a += {holder: null, since: null, until: null, victim: null, in_ledger: false}
WITH a WHERE a.value IS NULL
DETACH DELETE a
