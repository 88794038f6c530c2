// With a plain second MATCH, the embedded graph would read every transfer that it has.
UNWIND $accounts AS wanted
MATCH (a:Account {id: wanted})
OPTIONAL MATCH (a)-[t:TRANSFER]->(b)
RETURN t.id AS transfer, t.at AS at, t.sequence AS place, t.precision AS precision,
       t.amount AS amount, t.channel AS channel, t.inferred AS inferred, t.report AS report,
       a.id AS from_account, a.holder AS from_name, a.victim AS victim,
       CASE WHEN b.number IS NOT NULL THEN b.id END AS to_account, coalesce(b.holder, b.name) AS to_name,
       t.from_balance AS stated
