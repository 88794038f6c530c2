// Into a file first: Ladybug deadlocks on a large COPY from a query that reads the table being filled.
COPY (
  LOAD FROM 'LABEL.parquet' WHERE NOT EXISTS { MATCH (n:LABEL) WHERE n.id = id }
  RETURN *
) TO 'new_LABEL.parquet'
