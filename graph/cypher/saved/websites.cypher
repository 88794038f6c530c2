// Each website, app and messenger id, with its first and last sighting
// 웹사이트·앱·메신저 출현 기간: 통화에 나온 웹사이트, 앱, 메신저 아이디가 처음과 마지막으로 나온 때
// $calls = 1: the fewest calls | 최소 통화 수
MATCH (c:Call)-[n:NAMES]->(t) WHERE n.kind IN ['website', 'app', 'messenger'] AND NOT t.common
WITH n.kind AS kind, t.id AS id, t.value AS identifier, min(c.at) AS first_at, max(c.at) AS last_at,
     min(n.quote) AS quote, count(DISTINCT c.id) AS calls,
     count(DISTINCT CASE WHEN c.flagged THEN c.id END) AS flagged_calls, collect(DISTINCT c.name) AS named_in
WHERE calls >= $calls
RETURN kind, identifier, first_at, last_at, calls, flagged_calls, named_in, quote
ORDER BY calls DESC, kind, identifier
