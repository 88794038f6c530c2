// The calls and reports that name a phone or account number
// 번호로 찾기: 전화번호나 계좌번호가 나온 통화와 피해 신고
// $number = '': the number or its last digits, or nothing for every number | 번호 전체 또는 끝자리. 비우면 모든 번호
MATCH (m)-[n:NAMES]->(t)
WHERE n.kind IN ['account', 'phone'] AND ($number = '' OR n.value ENDS WITH $number OR t.id ENDS WITH $number)
OPTIONAL MATCH (m)-[:IN_RING]->(g:Ring)
RETURN n.kind AS kind, t.id AS identifier, m.name AS name, m.at AS at, m.flagged AS flagged, g.id AS ring,
       n.role AS role, n.forgeable AS forgeable, t.common AS common, n.quote AS quote
ORDER BY kind, identifier, at, name, role
