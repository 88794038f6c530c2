// No more than a balance needs: a deposit that carries traced money is also its payer's payment.
UNWIND $accounts AS wanted
MATCH (b:Account {id: wanted})
OPTIONAL MATCH (b)<-[t:TRANSFER]-()
RETURN t.id AS transfer, t.at AS at, t.sequence AS place, t.precision AS precision, t.amount AS amount,
       b.id AS to_account, t.to_balance AS stated
