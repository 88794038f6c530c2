// A suspect, case number or place that several calls tell of
// 되풀이된 사건 내용: 여러 통화에 똑같이 나온 피의자 이름, 사건번호, 장소
// $calls = 2: the fewest calls | 최소 통화 수
MATCH (c:Call)-[n:NAMES]->(d:Detail)
WHERE NOT d.common
// Two transcripts of one recording count once.
OPTIONAL MATCH (c)<-[l:LINKED]-(:Call)-[:NAMES]->(d)
WITH c, n, d, sum(CASE WHEN l.kind = 'duplicate' AND l.standing <> 'rejected' THEN 1 ELSE 0 END) AS originals
WHERE originals = 0
WITH d.id AS id, d.kind AS kind, d.value AS detail, min(c.at) AS first_at, max(c.at) AS last_at,
     min(n.quote) AS quote, count(DISTINCT c.id) AS calls, collect(DISTINCT c.name) AS named_in
WHERE calls >= $calls
RETURN kind, detail, calls, first_at, last_at, named_in, quote
ORDER BY calls DESC, kind, detail
