// A ring's calls and reports, in the order of time
// 조직 활동 일지: 조직의 통화와 피해 신고를 시간순으로 나열
// $ring = '': the ring's id, or nothing for every ring | 조직 번호. 비우면 모든 조직
MATCH (g:Ring)<-[:IN_RING]-(m) WHERE $ring = '' OR lower(g.id) = lower($ring)
RETURN g.id AS ring, m.at AS at, CASE WHEN m.id STARTS WITH 'report:' THEN 'report' ELSE 'call' END AS kind,
       m.name AS name, m.flagged AS flagged, m.scam_type AS scam_type, m.amount AS loss
ORDER BY ring, at, name
