// A fact names its entities and qualifiers by their places in these lists, so no index is consulted.
UNWIND $qualifiers AS qualifier
MERGE (q:Qualifier:Ringtrace {id: qualifier.id}) ON CREATE SET q = qualifier
WITH collect(q) AS qualifiers
UNWIND $calls AS row
CREATE (c:Call:Ringtrace) SET c = row.properties
WITH qualifiers, row, c
CALL (row) {
  UNWIND row.entities AS entity
  CREATE (e:Entity:Ringtrace) SET e = entity
  RETURN collect(e) AS entities
}
UNWIND row.facts AS fact
WITH qualifiers, c, fact, entities[fact.subject] AS subject, entities[fact.object] AS object
CREATE (c)-[:STATES]->(f:Fact:Ringtrace)-[:SUBJECT]->(subject), (f)-[:OBJECT]->(object)
SET f = fact.properties
FOREACH (q IN [place IN fact.qualifiers | qualifiers[place]] | CREATE (f)-[:QUALIFIED_BY]->(q))
