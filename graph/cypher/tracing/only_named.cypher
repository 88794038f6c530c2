MATCH (a:Account) WHERE a.number = $digits AND NOT a.in_ledger
RETURN a.id AS account, a.bank AS bank, a.number AS number, a.holder AS holder
