// A call that names a sum and an account, followed by a transfer of that sum into that account
// 요구한 대로 이루어진 이체: 통화에서 말한 금액이 통화 뒤에 그 통화에서 말한 계좌로 입금된 경우
// $hours = 72: how soon after the call began | 통화 시작 후 경과 시간(시간)
MATCH (wanted:Amount)<-[said:NAMES]-(c:Call)-[n:NAMES]->(a:Account)<-[t:TRANSFER]-(payer)
WHERE n.role IN ['pay to', 'unclear'] AND t.amount = wanted.amount AND payer.id <> a.id
  // A row known only to the day or minute is taken if it could be that late.
  AND t.second + t.precision > c.second AND t.second <= c.second + $hours * 3600
WITH c.id AS id, c.name AS name, c.flagged AS flagged, c.at AS called_at, t.id AS transfer, t.at AS paid_at,
     t.amount AS amount, a.id AS account, a.holder AS holder,
     CASE WHEN payer.number IS NULL THEN payer.name ELSE payer.id END AS paid_by,
     min(said.quote) AS amount_quote, min(n.quote) AS account_quote
RETURN name, flagged, called_at, paid_at, amount, paid_by, account, holder, amount_quote, account_quote,
       [transfer] AS transfers
ORDER BY called_at, name, transfer
