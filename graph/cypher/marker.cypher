MATCH (g:Graph {id: 'ringtrace'})
RETURN g.workspace AS workspace, g.layout AS layout, g.graph AS graph
