COPY (
  MATCH (a:SOURCE)-[t:TRANSFER]->(b:TARGET)
  WHERE NOT EXISTS { MATCH (s:Stale) WHERE s.id = t.id }
  RETURN a.id, b.id, t.*
) TO 'kept_SOURCE_TARGET.parquet'
