// A call that was not flagged, and names an account or phone of a ring's flagged call or report
// 조직의 계좌나 번호가 나온 미탐지 통화: 의심 판정은 받지 않았지만 조직의 의심 통화나 신고와 같은 계좌, 전화번호가 나온 통화
MATCH (g:Ring)<-[:IN_RING]-(m)-[theirs:NAMES]->(t)
WHERE theirs.kind IN ['account', 'phone'] AND NOT t.common AND NOT theirs.role IN ['own', 'callee']
  AND (m.flagged OR m.id STARTS WITH 'report:')
WITH g.id AS ring, t, min(theirs.quote) AS ring_quote,
     sum(CASE WHEN theirs.forgeable THEN 0 ELSE 1 END) AS said, collect(DISTINCT m.name) AS named_in
MATCH (c:Call)-[n:NAMES]->(t) WHERE NOT coalesce(c.flagged, false)
RETURN c.name AS name, c.status AS status, c.score AS score, ring, n.kind AS kind, t.id AS identifier,
       n.role AS role, n.forgeable OR said = 0 AS forgeable, n.quote AS quote, named_in, ring_quote
ORDER BY ring, name, kind, identifier, role
