// Facts go first, so that no step has to detach a qualifier from all of them at once.
CALL () {
  MATCH (n:Fact:Ringtrace) RETURN n
  UNION ALL
  MATCH (n:Ringtrace) WHERE NOT n:Fact AND NOT n:Graph RETURN n
}
WITH n LIMIT 10000
DETACH DELETE n
RETURN count(*)
