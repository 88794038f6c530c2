CREATE (:Graph {id: 'ringtrace', workspace: $workspace, layout: $layout, graph: $graph})
