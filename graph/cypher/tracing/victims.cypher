MATCH (a)-[t:TRANSFER]->() WHERE t.report IS NOT NULL
RETURN DISTINCT coalesce(a.holder, a.name) AS name
