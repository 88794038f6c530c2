// An account that paid many different payees in a short time
// 분산 송금 계좌: 짧은 시간에 여러 곳으로 송금한 계좌
// $payees = 5: the fewest different payees | 최소 수취인 수
// $hours = 24: the length of the window | 기간(시간)
// $least = 500000: the smallest payment that counts, in won | 최소 송금액(원)
MATCH (a:Account)-[f:TRANSFER]->(x)
WHERE f.amount >= $least AND f.channel = 'transfer' AND x.id <> a.id
MATCH (a)-[t:TRANSFER]->(y)
WHERE t.amount >= $least AND t.channel = 'transfer' AND y.id <> a.id
  AND t.second >= f.second AND t.second <= f.second + $hours * 3600
  AND f.precision <= $hours * 3600 AND t.precision <= $hours * 3600
WITH a.id AS account, a.holder AS holder, f.id AS opening, f.second AS start, count(DISTINCT y.id) AS found
WHERE found >= $payees
// Windows overlap, so each account is shown once, with the earliest of its fullest.
WITH account, holder, max(found) AS most, collect({found: found, start: start}) AS windows
UNWIND windows AS span
WITH account, holder, most, span WHERE span.found = most
WITH account, holder, most, min(span.start) AS start
MATCH (a:Account)-[t:TRANSFER]->(y)
WHERE t.amount >= $least AND t.channel = 'transfer' AND y.id <> a.id
  AND t.second >= start AND t.second <= start + $hours * 3600
  AND a.id = account AND t.precision <= $hours * 3600
RETURN account, holder, most AS payees, sum(t.amount) AS amount, min(t.at) AS first_at, max(t.at) AS last_at,
       collect(t.id) AS transfers
ORDER BY payees DESC, amount DESC, account
