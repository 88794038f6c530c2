// A party has transfers with one account alone.
MATCH (a:Account:Ringtrace) WHERE a.id IN $ids
OPTIONAL MATCH (a)-[:TRANSFER]-(p:Party:Ringtrace)
DETACH DELETE a, p
