// A phone number that several calls name, or come from
// 여러 통화에 나온 전화번호: 둘 이상의 통화에서 언급되거나 발신번호로 표시된 번호. 대표번호와 피해자 번호는 제외
// $calls = 2: the fewest calls | 최소 통화 수
MATCH (c:Call)-[n:NAMES]->(p:Phone)
WHERE NOT p.common AND NOT n.role IN ['own', 'callee']
// Two transcripts of one recording count once.
OPTIONAL MATCH (c)<-[l:LINKED]-(:Call)-[:NAMES]->(p)
WITH c, n, p, sum(CASE WHEN l.kind = 'duplicate' AND l.standing <> 'rejected' THEN 1 ELSE 0 END) AS originals
WHERE originals = 0
WITH p.value AS phone, min(c.at) AS first_at, max(c.at) AS last_at, min(n.quote) AS quote,
     sum(CASE WHEN n.forgeable THEN 0 ELSE 1 END) AS said,
     count(DISTINCT c.id) AS calls, collect(DISTINCT c.name) AS named_in
WHERE calls >= $calls
RETURN phone, calls, said = 0 AS forgeable, first_at, last_at, named_in, quote
ORDER BY calls DESC, phone
