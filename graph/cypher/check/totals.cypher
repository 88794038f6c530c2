MATCH (f:Fact) WITH count(f) AS total RETURN 'facts' AS part, total
UNION ALL
MATCH (e:Entity) WITH count(e) AS total RETURN 'entities' AS part, total
UNION ALL
MATCH ()-[t:TRANSFER]->() WITH count(t) AS total RETURN 'transfers' AS part, total
UNION ALL
MATCH ()-[r:REFERS_TO]->() WITH count(r) AS total RETURN 'references' AS part, total
