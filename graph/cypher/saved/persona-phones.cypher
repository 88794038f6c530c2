// One persona on several phones
// 여러 번호를 쓴 사칭 인물: 같은 이름과 직함을 대면서 서로 다른 전화번호를 쓴 인물
// $phones = 2: the fewest phones | 최소 전화번호 수
// $calls = 2: the fewest calls | 최소 통화 수
MATCH (who:Persona)<-[said:NAMES]-(c:Call)-[n:NAMES]->(p:Phone)
WHERE NOT who.common AND NOT p.common AND n.role IN ['caller', 'contact']
WITH who.id AS id, who.value AS persona, min(c.at) AS first_at, max(c.at) AS last_at, min(said.quote) AS quote,
     collect(DISTINCT p.value) AS phones, count(DISTINCT c.id) AS calls, collect(DISTINCT c.name) AS named_in
WHERE size(phones) >= $phones AND calls >= $calls
RETURN persona, size(phones) AS phone_count, phones, calls, first_at, last_at, named_in, quote
ORDER BY phone_count DESC, persona, quote
