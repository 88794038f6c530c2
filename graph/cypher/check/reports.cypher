MATCH (r:Report) WHERE r.id >= $first AND r.id < $last
RETURN r.id, r.name, r.at, r.second, r.amount
