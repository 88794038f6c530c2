COPY (
  MATCH (a:SOURCE)-[t:TRANSFER]->(b:TARGET)
  WHERE hash(t.id) % $parts = $part AND NOT EXISTS { MATCH (s:Stale) WHERE s.id = t.id }
  RETURN a.id, b.id, t.*
) TO 'FILE.parquet'
