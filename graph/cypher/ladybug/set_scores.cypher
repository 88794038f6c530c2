LOAD FROM 'Call.parquet'
MATCH (c:Call {id: id})
SET c.score = score, c.flagged = flagged, c.status = status, c.reason = reason, c.scam_type = scam_type,
    c.weight_structure = weight_structure, c.weight_lexical = weight_lexical,
    c.weight_entity = weight_entity, c.model = model
