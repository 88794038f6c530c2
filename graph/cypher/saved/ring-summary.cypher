// Each ring, with its calls, reports, losses, accounts, phones and personas
// 조직 요약: 조직별 통화와 신고 건수, 피해액, 계좌, 전화번호, 사칭 인물
MATCH (g:Ring)<-[:IN_RING]-(m)
WITH g, min(m.at) AS first_at, max(m.at) AS last_at, count(*) AS members,
     sum(CASE WHEN m.id STARTS WITH 'report:' THEN 1 ELSE 0 END) AS reports,
     sum(CASE WHEN m.flagged THEN 1 ELSE 0 END) AS flagged_calls, sum(coalesce(m.amount, 0)) AS loss
OPTIONAL MATCH (g)<-[:IN_RING]-()-[n:NAMES]->(t)
WITH g, first_at, last_at, members, reports, flagged_calls, loss, t,
     CASE WHEN NOT t.common AND NOT n.role IN ['own', 'callee', 'prop'] THEN n.kind END AS kind
RETURN g.id AS ring, members - reports AS calls, flagged_calls, reports, loss, first_at, last_at,
       collect(DISTINCT CASE WHEN kind = 'account' THEN t.id END) AS accounts,
       collect(DISTINCT CASE WHEN kind = 'phone' THEN t.value END) AS phones,
       collect(DISTINCT CASE WHEN kind = 'persona' THEN t.value END) AS personas
ORDER BY calls DESC, ring
