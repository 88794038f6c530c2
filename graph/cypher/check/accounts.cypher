MATCH (a:Account) WHERE a.in_ledger
RETURN a.id, a.bank, a.number, a.holder, a.since, a.until, a.victim
