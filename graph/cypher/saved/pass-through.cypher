// A deposit, most of which was paid out again within minutes
// 입금 직후 출금: 입금액의 대부분이 몇 분 안에 다시 빠져나간 계좌
// $minutes = 30: how soon after the deposit | 입금 후 경과 시간(분)
// $share = 0.9: the least part of it that was paid out | 빠져나간 금액의 최소 비율
// $least = 1000000: the smallest deposit, in won | 최소 입금액(원)
MATCH (payer)-[i:TRANSFER]->(a:Account)-[o:TRANSFER]->(payee)
WHERE i.amount >= $least AND payer.id <> a.id AND payee.id <> a.id
  AND (o.at > i.at OR (o.at = i.at AND o.sequence > i.sequence)) AND o.second <= i.second + $minutes * 60
  // A row known only to the day says nothing of minutes.
  AND i.precision <= $minutes * 60 AND o.precision <= $minutes * 60
WITH a.id AS account, a.holder AS holder, i.id AS deposit, i.at AS at, i.amount AS paid_in,
     CASE WHEN payer.number IS NULL THEN payer.name ELSE payer.id END AS paid_by,
     sum(o.amount) AS paid_out, count(*) AS payments, max(o.at) AS last_at,
     min(o.from_balance) AS lowest_balance, collect(o.id) AS onward
WHERE paid_out >= paid_in * $share
RETURN account, holder, at, paid_in, paid_out, payments, last_at, paid_by, lowest_balance,
       [deposit] + onward AS transfers
ORDER BY paid_in DESC, at, account, deposit
