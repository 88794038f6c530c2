MATCH ()-[t:TRANSFER]->()
RETURN count(t.id)
