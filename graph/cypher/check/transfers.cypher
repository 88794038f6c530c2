MATCH (a)-[t:TRANSFER]->(b) WHERE t.id >= $first AND t.id < $last
RETURN t.id, a.id AS source, b.id AS target, t.at, t.second, t.precision, t.sequence, t.amount, t.channel,
       t.inferred, t.from_balance, t.to_balance, t.report, t.score, t.flagged, t.status, t.reason
