MATCH (r:Report:Ringtrace) WHERE r.id IN $ids
DETACH DELETE r
