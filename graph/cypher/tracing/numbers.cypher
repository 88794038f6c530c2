// The accounts that a typed number could mean: with any bank, more leading zeros, or masked.
MATCH (a:Account) WHERE a.in_ledger AND (a.number ENDS WITH $digits OR a.number CONTAINS '*')
RETURN a.id AS account, a.bank AS bank, a.number AS number, a.holder AS holder
