MATCH (g:Graph {id: 'ringtrace'})
SET g.layout = $layout, g.graph = $graph
