// An account that a flagged call or a report names, and whose statement has not been imported
// 거래내역이 없는 계좌: 의심 통화나 피해 신고에 입금처로 나왔지만 거래내역을 아직 가져오지 않은 계좌
MATCH (m)-[n:NAMES]->(a:Account)
WHERE a.since IS NULL AND NOT a.common AND n.role IN ['pay to', 'unclear']
  AND (m.flagged OR m.id STARTS WITH 'report:')
WITH a.id AS account, a.bank AS bank, a.holder AS holder, a.in_ledger AS in_ledger, min(n.holder) AS said_holder,
     min(m.at) AS first_at, max(m.at) AS last_at, min(n.quote) AS quote,
     count(DISTINCT m.id) AS sightings, collect(DISTINCT m.name) AS named_in
RETURN account, bank, holder, said_holder, in_ledger, sightings, first_at, last_at, named_in, quote
ORDER BY sightings DESC, account
