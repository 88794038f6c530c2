// An account that several calls name
// 여러 통화에 나온 계좌: 둘 이상의 통화에서 언급된 계좌. 피해자 본인 계좌는 제외
// $calls = 2: the fewest calls | 최소 통화 수
MATCH (c:Call)-[n:NAMES]->(a:Account)
WHERE NOT a.common AND n.role <> 'own'
// Two transcripts of one recording count once.
OPTIONAL MATCH (c)<-[l:LINKED]-(:Call)-[:NAMES]->(a)
WITH c, n, a, sum(CASE WHEN l.kind = 'duplicate' AND l.standing <> 'rejected' THEN 1 ELSE 0 END) AS originals
WHERE originals = 0
WITH a.id AS account, a.holder AS holder, min(c.at) AS first_at, max(c.at) AS last_at, min(n.quote) AS quote,
     count(DISTINCT c.id) AS calls, collect(DISTINCT n.role) AS roles, collect(DISTINCT c.name) AS named_in
WHERE calls >= $calls
RETURN account, holder, calls, first_at, last_at, roles, named_in, quote
ORDER BY calls DESC, account
