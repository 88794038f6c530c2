// Repeated cash withdrawals just under a limit
// $under = 1000000: the limit, in won
// $share = 0.9: the least part of the limit that counts as just under it
// $withdrawals = 3: the fewest withdrawals
// $hours = 24: the length of the window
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
