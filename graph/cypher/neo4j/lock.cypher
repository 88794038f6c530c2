// Writing to the marker locks it until the transaction ends.
MERGE (g:Graph:Ringtrace {id: 'ringtrace'})
ON CREATE SET g.workspace = $workspace
SET g.id = 'ringtrace'
RETURN g.workspace AS workspace, g.layout AS layout, g.graph AS graph
