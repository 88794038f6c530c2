// Where an account that a flagged call names sent money after that call
// 통화에 나온 계좌의 송금처: 의심 통화에서 입금처로 나온 계좌가 통화 뒤에 돈을 보낸 곳
// $days = 7: how soon after the call began | 통화 시작 후 경과 기간(일)
// $least = 100000: the smallest payment that counts, in won | 최소 송금액(원)
MATCH (c:Call)-[n:NAMES]->(a:Account)-[t:TRANSFER]->(b)
WHERE c.flagged AND n.role IN ['pay to', 'unclear'] AND NOT a.common AND t.amount >= $least AND b.id <> a.id
  AND (c.second IS NULL OR (t.second + t.precision > c.second AND t.second <= c.second + $days * 86400))
// A payment counts once, however many calls came before it.
WITH a.id AS account, a.holder AS holder, b.id AS payee, t.id AS transfer, t.amount AS paid, t.at AS at,
     CASE WHEN b.number IS NOT NULL THEN b.id END AS to_account, coalesce(b.holder, b.name) AS to_name,
     t.channel AS channel, min(c.name) AS one, collect(DISTINCT c.name) AS names
UNWIND names AS name
WITH account, holder, payee, to_account, to_name, channel, min(at) AS first_at, max(at) AS last_at,
     sum(CASE WHEN name = one THEN paid ELSE 0 END) AS amount,
     collect(DISTINCT transfer) AS transfers, collect(DISTINCT name) AS named_in
RETURN account, holder, to_account, to_name, channel, amount, size(transfers) AS payments, first_at, last_at,
       named_in, transfers
ORDER BY amount DESC, account, payee, channel
