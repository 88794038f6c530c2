// A fact names its entities and qualifiers by their places in these lists, so no index is consulted.
// Properties are spelt out because SET from a map takes a third longer.
UNWIND $qualifiers AS qualifier
MATCH (q:Qualifier {id: qualifier.id})
WITH collect(q) AS qualifiers
UNWIND $calls AS row
CREATE (c:Call:Ringtrace {
  id: row.id, name: row.name, at: row.at, second: row.second, month: row.month, caller: row.caller,
  callee: row.callee
})
WITH qualifiers, row, c
CALL (row) {
  UNWIND row.entities AS entity
  CREATE (e:Entity:Ringtrace {id: entity.id, number: entity.number, type: entity.type, name: entity.name})
  RETURN collect(e) AS entities
}
UNWIND row.facts AS fact
WITH qualifiers, c, fact, entities[fact.subject] AS subject, entities[fact.object] AS object
CREATE (f:Fact:Ringtrace {
         id: fact.id, number: fact.number, relation: fact.relation, act: fact.act, turn: fact.turn,
         role: fact.role, quote: fact.quote, span_start: fact.span_start, span_end: fact.span_end
       }),
       (c)-[:STATES]->(f)-[:SUBJECT]->(subject), (f)-[:OBJECT]->(object)
FOREACH (q IN [place IN fact.qualifiers | qualifiers[place]] | CREATE (f)-[:QUALIFIED_BY]->(q))
