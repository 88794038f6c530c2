// A suggested link that would join two rings if it were accepted
// 조직 사이의 추정 연결: 승인하면 두 조직이 하나로 합쳐지는 연결
// $strength = 0: the least strength, from 0 to 1 | 최소 연결 강도(0~1)
MATCH (g:Ring)<-[:IN_RING]-(a)-[l:LINKED]->(b)-[:IN_RING]->(h:Ring)
WHERE l.standing = 'suggested' AND g.id <> h.id AND l.strength >= $strength
RETURN l.id AS link, g.id AS ring, h.id AS other_ring, a.name AS name, b.name AS other_name, l.kind AS kind,
       l.strength AS strength, l.reason AS reason
ORDER BY strength DESC, link
