// No party has the id of an account, so each union finds one node.
UNWIND $rows AS row
CALL (row) { MATCH (a:Account {id: row.source}) RETURN a UNION ALL MATCH (a:Party {id: row.source}) RETURN a }
CALL (row) { MATCH (b:Account {id: row.target}) RETURN b UNION ALL MATCH (b:Party {id: row.target}) RETURN b }
CREATE (a)-[:TRANSFER {
  id: row.id, at: row.at, second: row.second, precision: row.precision, sequence: row.sequence,
  amount: row.amount, channel: row.channel, inferred: row.inferred, from_balance: row.from_balance,
  to_balance: row.to_balance, report: row.report, score: row.score, flagged: row.flagged,
  status: row.status, reason: row.reason
}]->(b)
