// Deletes the members' edges, and gives the shared nodes that they led to.
MATCH (m:LABEL:Ringtrace) WHERE m.id IN $ids
CALL (m) {
  WITH m WHERE (m)-[:NAMES]->()
  MATCH (m)-[:STATES]->()-[:SUBJECT|OBJECT]->()-[r:REFERS_TO]->(:Ringtrace)
  DELETE r
}
MATCH (m)-[r:NAMES|IN_RING|LINKED]-(t:Ringtrace)
DELETE r
WITH DISTINCT t WHERE NOT t:Call AND NOT t:Report
RETURN elementId(t)
