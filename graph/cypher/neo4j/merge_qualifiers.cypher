UNWIND $qualifiers AS qualifier
MERGE (q:Qualifier:Ringtrace {id: qualifier.id}) ON CREATE SET q = qualifier
