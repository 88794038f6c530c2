// A flagged call that demands money, followed by a flagged or reported payment of a sum that it names
// 요구 금액과 같은 의심 거래: 돈을 요구한 의심 통화 뒤에 같은 금액이 나간 의심 거래나 신고된 거래. 우연의 일치일 수 있음
// $hours = 6: how soon after the call began | 통화 시작 후 경과 시간(시간)
// $least = 100000: the smallest sum, in won | 최소 금액(원)
MATCH (payer)-[t:TRANSFER]->(payee)
WHERE t.amount >= $least AND (t.flagged OR t.report IS NOT NULL) AND payer.id <> payee.id
WITH t.id AS transfer, t.at AS paid_at, t.second AS paid, t.precision AS known_to, t.amount AS amount,
     t.report AS report, CASE WHEN payer.number IS NULL THEN payer.name ELSE payer.id END AS paid_by,
     CASE WHEN payee.number IS NULL THEN payee.name ELSE payee.id END AS paid_to
// From the payments, since Neo4j would otherwise read every transfer again for each call.
MATCH (wanted:Amount)<-[said:NAMES]-(c:Call)
WHERE wanted.amount = amount AND c.flagged
  // A row known only to the day or minute is taken if it could be that late.
  AND paid + known_to > c.second AND paid <= c.second + $hours * 3600
WITH c, transfer, paid_at, amount, report, paid_by, paid_to, min(said.quote) AS amount_quote
MATCH (c)-[:STATES]->(f:Fact)
WHERE f.act IN ['demand', 'statement']
  AND f.relation IN ['demand_transfer', 'demand_cash', 'demand_voucher', 'demand_repayment', 'demand_fee']
WITH c.id AS id, c.name AS name, c.at AS called_at, transfer, paid_at, amount, report, paid_by, paid_to,
     amount_quote, min(f.quote) AS demand_quote
RETURN name, called_at, paid_at, amount, paid_by, paid_to, report, demand_quote, amount_quote,
       [transfer] AS transfers
ORDER BY called_at, name, transfer
