MATCH (a)-[t:TRANSFER]->(b) WHERE t.report IS NOT NULL AND a.id <> b.id
RETURN t.id AS transfer, t.at AS at, t.sequence AS place, t.precision AS precision,
       t.amount AS amount, t.channel AS channel, t.inferred AS inferred, t.report AS report,
       CASE WHEN a.number IS NOT NULL THEN a.id END AS from_account, coalesce(a.holder, a.name) AS from_name,
       a.victim AS victim,
       CASE WHEN b.number IS NOT NULL THEN b.id END AS to_account, coalesce(b.holder, b.name) AS to_name
