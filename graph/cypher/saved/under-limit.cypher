// Repeated cash withdrawals just under a limit
// 한도 미만 쪼개기 인출: 한도에 조금 못 미치는 금액으로 되풀이한 현금 인출
// $under = 1000000: the limit, in won | 한도(원)
// $share = 0.9: the least part of the limit that counts as just under it | 한도에 대한 인출액의 최소 비율
// $withdrawals = 3: the fewest withdrawals | 최소 인출 횟수
// $hours = 24: the length of the window | 기간(시간)
MATCH (a:Account)-[f:TRANSFER]->(:Party)
WHERE f.channel = 'cash' AND f.amount < $under AND f.amount >= $under * $share
MATCH (a)-[t:TRANSFER]->(:Party)
WHERE t.channel = 'cash' AND t.amount < $under AND t.amount >= $under * $share
  AND t.second >= f.second AND t.second <= f.second + $hours * 3600
  AND f.precision <= $hours * 3600 AND t.precision <= $hours * 3600
WITH a.id AS account, a.holder AS holder, f.id AS opening, f.second AS start, count(*) AS found
WHERE found >= $withdrawals
// Windows overlap, so each account is shown once, with the earliest of its fullest.
WITH account, holder, max(found) AS most, collect({found: found, start: start}) AS windows
UNWIND windows AS span
WITH account, holder, most, span WHERE span.found = most
WITH account, holder, most, min(span.start) AS start
MATCH (a:Account)-[t:TRANSFER]->(:Party)
WHERE t.channel = 'cash' AND t.amount < $under AND t.amount >= $under * $share
  AND t.second >= start AND t.second <= start + $hours * 3600
  AND a.id = account AND t.precision <= $hours * 3600
RETURN account, holder, most AS withdrawals, sum(t.amount) AS amount, min(t.at) AS first_at, max(t.at) AS last_at,
       collect(t.id) AS transfers
ORDER BY withdrawals DESC, amount DESC, account
