// How many flagged calls of each month combine two qualifiers
// 월별 수법 조합: 의심 통화에 함께 나온 두 가지 수법의 월별 통화 수
// $family = 'coercion': one family of qualifiers | 첫째 수법 분류
// $other_family = 'transfer_channel': the other family | 둘째 수법 분류
MATCH (c:Call)-[:STATES]->(:Fact)-[:QUALIFIED_BY]->(q:Qualifier) WHERE c.flagged AND q.family = $family
WITH DISTINCT c, q.value AS qualifier
MATCH (c)-[:STATES]->(:Fact)-[:QUALIFIED_BY]->(o:Qualifier)
WHERE o.family = $other_family AND ($family <> $other_family OR qualifier < o.value)
WITH coalesce(c.month, 'unknown') AS month, qualifier, o.value AS other_qualifier, count(DISTINCT c.id) AS calls
RETURN month, qualifier, other_qualifier, calls
ORDER BY month, calls DESC, qualifier, other_qualifier
