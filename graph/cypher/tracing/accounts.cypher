UNWIND $accounts AS wanted
MATCH (a:Account {id: wanted})
RETURN a.id AS account, a.holder AS holder, a.victim AS victim
