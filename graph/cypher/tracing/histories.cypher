// Every transfer of each account. With a plain second MATCH, the embedded graph would read all transfers.
UNWIND $accounts AS wanted
MATCH (a:Account {id: wanted})
OPTIONAL MATCH (a)-[t:TRANSFER]->(b)
RETURN wanted AS account, t.id AS transfer, t.at AS at, t.sequence AS place, t.precision AS precision,
       t.amount AS amount, t.channel AS channel, t.inferred AS inferred, t.report AS report,
       a.id AS from_account, a.holder AS from_name, a.victim AS victim,
       CASE WHEN b.number IS NOT NULL THEN b.id END AS to_account, coalesce(b.holder, b.name) AS to_name,
       t.from_balance AS stated
UNION ALL
UNWIND $accounts AS wanted
MATCH (b:Account {id: wanted})
OPTIONAL MATCH (b)<-[t:TRANSFER]-(a)
RETURN wanted AS account, t.id AS transfer, t.at AS at, t.sequence AS place, t.precision AS precision,
       t.amount AS amount, t.channel AS channel, t.inferred AS inferred, t.report AS report,
       CASE WHEN a.number IS NOT NULL THEN a.id END AS from_account, coalesce(a.holder, a.name) AS from_name,
       a.victim AS victim, b.id AS to_account, b.holder AS to_name,
       t.to_balance AS stated
