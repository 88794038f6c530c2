// A call and a victim's report that name the same account or phone
// 피해 신고와 이어지는 통화: 피해 신고에 적힌 계좌나 전화번호가 나온 통화
MATCH (c:Call)-[n:NAMES]->(t)<-[told:NAMES]-(r:Report)
WHERE n.kind IN ['account', 'phone'] AND NOT t.common
RETURN r.name AS report, r.amount AS loss, r.at AS lost_at, c.name AS name, c.flagged AS flagged,
       c.at AS called_at, n.kind AS kind, t.id AS identifier, told.role AS role_in_report,
       n.role AS role_in_call, n.forgeable AS forgeable, n.quote AS quote
ORDER BY report, name, kind, identifier, role_in_report, role_in_call
