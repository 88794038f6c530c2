// Money that came back to the account that it left, through two to six transfers in the order of time
// 순환 거래: 다른 계좌를 거쳐 처음 계좌로 되돌아온 돈
// $days = 7: how soon after the first transfer it came back | 되돌아오기까지의 기간(일)
// $share = 0.5: the least that the smaller of two transfers in a row may be of the larger | 연이은 두 이체 중 큰 금액에 대한 작은 금액의 최소 비율
// $least = 500000: the smallest first transfer, in won | 최소 이체 금액(원)
MATCH (a:Account)-[t1:TRANSFER]->(b:Account)
WHERE t1.amount >= $least AND b.id <> a.id
MATCH (b)-[t2:TRANSFER]->(c:Account)
WHERE c.id <> b.id
  AND (t2.at > t1.at OR (t2.at = t1.at AND t2.sequence > t1.sequence)) AND t2.second <= t1.second + $days * 86400
  AND t2.amount >= t1.amount * $share AND t1.amount >= t2.amount * $share
OPTIONAL MATCH (c)-[t3:TRANSFER]->(d:Account)
WHERE c.id <> a.id AND d.id <> b.id AND d.id <> c.id
  AND (t3.at > t2.at OR (t3.at = t2.at AND t3.sequence > t2.sequence)) AND t3.second <= t1.second + $days * 86400
  AND t3.amount >= t2.amount * $share AND t2.amount >= t3.amount * $share
OPTIONAL MATCH (d)-[t4:TRANSFER]->(e:Account)
WHERE d.id <> a.id AND e.id <> b.id AND e.id <> c.id AND e.id <> d.id
  AND (t4.at > t3.at OR (t4.at = t3.at AND t4.sequence > t3.sequence)) AND t4.second <= t1.second + $days * 86400
  AND t4.amount >= t3.amount * $share AND t3.amount >= t4.amount * $share
OPTIONAL MATCH (e)-[t5:TRANSFER]->(f:Account)
WHERE e.id <> a.id AND f.id <> b.id AND f.id <> c.id AND f.id <> d.id AND f.id <> e.id
  AND (t5.at > t4.at OR (t5.at = t4.at AND t5.sequence > t4.sequence)) AND t5.second <= t1.second + $days * 86400
  AND t5.amount >= t4.amount * $share AND t4.amount >= t5.amount * $share
OPTIONAL MATCH (f)-[t6:TRANSFER]->(g:Account)
WHERE f.id <> a.id AND g.id = a.id
  AND (t6.at > t5.at OR (t6.at = t5.at AND t6.sequence > t5.sequence)) AND t6.second <= t1.second + $days * 86400
  AND t6.amount >= t5.amount * $share AND t5.amount >= t6.amount * $share
WITH a.id AS account, a.holder AS holder, coalesce(g.id, f.id, e.id, d.id, c.id) AS reached,
     a.id + ' > ' + b.id + ' > ' + c.id
       + CASE WHEN d.id IS NULL THEN '' ELSE ' > ' + d.id END + CASE WHEN e.id IS NULL THEN '' ELSE ' > ' + e.id END
       + CASE WHEN f.id IS NULL THEN '' ELSE ' > ' + f.id END + CASE WHEN g.id IS NULL THEN '' ELSE ' > ' + g.id END AS route,
     t1.amount AS sent, coalesce(t6.amount, t5.amount, t4.amount, t3.amount, t2.amount) AS returned,
     t1.at AS left_at, coalesce(t6.at, t5.at, t4.at, t3.at, t2.at) AS back_at,
     [t1.id, t2.id, t3.id, t4.id, t5.id, t6.id] AS legs
WHERE reached = account
UNWIND legs AS leg
RETURN account, holder, route, max(sent) AS largest_sent, max(returned) AS largest_returned,
       min(left_at) AS first_at, max(back_at) AS last_at, collect(DISTINCT leg) AS transfers
ORDER BY largest_sent DESC, first_at, route
