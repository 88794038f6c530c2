MATCH (c:Call) WHERE c.flagged
RETURN c, c.at AS at, c.score AS score, c.scam_type AS scam_type
ORDER BY score DESC LIMIT 20
