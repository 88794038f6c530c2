MATCH (b:Account {id: $account})<-[t:TRANSFER]-(a) WHERE a.id <> b.id
RETURN t.id AS transfer, t.at AS at, t.sequence AS place, t.precision AS precision,
       t.amount AS amount, t.channel AS channel, t.inferred AS inferred, t.report AS report,
       CASE WHEN a.number IS NOT NULL THEN a.id END AS from_account, coalesce(a.holder, a.name) AS from_name,
       a.victim AS victim,
       b.id AS to_account, b.holder AS to_name
