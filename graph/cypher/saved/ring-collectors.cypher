// An account that is paid by the accounts of several rings
// 여러 조직의 돈이 모이는 계좌: 서로 다른 조직의 입금 계좌에서 돈을 받은 계좌
// $rings = 2: the fewest rings | 최소 조직 수
// $least = 500000: the smallest payment that counts, in won | 최소 송금액(원)
MATCH (g:Ring)<-[:IN_RING]-()-[n:NAMES]->(a:Account)
WHERE n.role IN ['pay to', 'unclear'] AND NOT a.common
WITH a, min(g.id) AS one, collect(DISTINCT g.id) AS ids
MATCH (a)-[t:TRANSFER]->(b:Account) WHERE t.amount >= $least AND b.id <> a.id
UNWIND ids AS ring
WITH b.id AS account, b.holder AS holder, sum(CASE WHEN ring = one THEN t.amount ELSE 0 END) AS amount,
     min(t.at) AS first_at, max(t.at) AS last_at,
     collect(DISTINCT ring) AS rings, collect(DISTINCT a.id) AS accounts, collect(DISTINCT t.id) AS transfers
// One account that two rings name would otherwise bring in every one of its payees.
WHERE size(rings) >= $rings AND size(accounts) >= $rings
RETURN account, holder, size(rings) AS ring_count, rings, accounts, amount, first_at, last_at, transfers
ORDER BY ring_count DESC, amount DESC, account
