MATCH (c:Call) WHERE c.id >= $first AND c.id < $last
RETURN c.id, c.name, c.at, c.second, c.month, c.caller, c.callee, c.score, c.flagged, c.status, c.reason,
       c.scam_type, c.weight_structure, c.weight_lexical, c.weight_entity, c.model
