// Places new nodes and moves no other, by stochastic gradient descent on stress (Zheng, Pawar and Goodman).

const STEP = 165;
const [WIDE, TALL] = [146, 92]; // the room that a node and its caption need
const STRETCH = 1.3; // screens are wide
const ROUNDS = 30;

/** Gives each spot that has no `x` an `x` and a `y`. The same view always gets the same places. */
export function place(spots, edges) {
  const free = spots.map((spot) => spot.x == null);
  if (!free.includes(true)) return;
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const near = adjacency(spots, edges);
  const hops = spots.map((_, from) => distances(near, from));
  const at = spots.map((spot, n) => (free[n] ? null : { x: spot.x / STRETCH, y: spot.y }));
  const fixed = at.filter(Boolean);
  const centre = { x: mean(fixed, "x"), y: mean(fixed, "y") };
  for (const n of spots.keys()) {
    if (at[n]) continue;
    const beside = at[near[n].find((other) => at[other])] ?? centre;
    const outward = (axis) => Math.sign(beside[axis] - centre[axis]) * 0.4 + random() - 0.5;
    at[n] = { x: beside.x + outward("x") * STEP, y: beside.y + outward("y") * STEP };
  }
  const pairs = [];
  for (const a of spots.keys()) for (let b = 0; b < a; b++) if (free[a] || free[b]) pairs.push([a, b, random()]);
  pairs.sort((one, other) => one[2] - other[2]);
  const apart = Math.max(edges.length ? 2.6 : 1, Math.sqrt(spots.length) * 0.55); // between nodes that nothing joins
  for (let round = 0; round < ROUNDS; round++) {
    const rate = 30 * 0.8 ** round;
    for (const [a, b] of pairs) {
      const wanted = hops[a][b] ?? apart;
      const [dx, dy] = [at[a].x - at[b].x || 0.1, at[a].y - at[b].y];
      const length = Math.hypot(dx, dy);
      const pull = (Math.min(rate / wanted ** 2, 1) * (wanted * STEP - length)) / length;
      part(at, free, a, b, dx * pull, dy * pull);
    }
  }
  if (!fixed.length) lieFlat(at);
  for (const point of at) point.x *= STRETCH;
  for (let round = 0, crowded = true; crowded && round < 150; round++) {
    crowded = false;
    for (const [a, b] of pairs) {
      const [dx, dy] = [at[a].x - at[b].x || 0.1, at[a].y - at[b].y];
      if (Math.abs(dx) >= WIDE || Math.abs(dy) >= TALL) continue;
      const room = Math.hypot(dx / WIDE, dy / TALL);
      if (room >= 1) continue;
      crowded = true;
      part(at, free, a, b, dx * (1.05 / room - 1), dy * (1.05 / room - 1));
    }
  }
  spots.forEach((spot, n) => free[n] && Object.assign(spot, { x: Math.round(at[n].x), y: Math.round(at[n].y) }));
}

const mean = (points, axis) => points.reduce((sum, point) => sum + point[axis] / points.length, 0);

function part(at, free, a, b, dx, dy) {
  const share = free[a] && free[b] ? 0.5 : 1;
  if (free[a]) [at[a].x, at[a].y] = [at[a].x + dx * share, at[a].y + dy * share];
  if (free[b]) [at[b].x, at[b].y] = [at[b].x - dx * share, at[b].y - dy * share];
}

/** Turns the drawing so that its longest axis lies across the screen. */
function lieFlat(at) {
  const [cx, cy] = [mean(at, "x"), mean(at, "y")];
  const sum = (term) => at.reduce((total, { x, y }) => total + term(x - cx, y - cy), 0);
  const angle = Math.atan2(2 * sum((x, y) => x * y), sum((x, y) => x * x - y * y)) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (const point of at) [point.x, point.y] = [point.x * cos + point.y * sin, point.y * cos - point.x * sin];
}

function adjacency(spots, edges) {
  const places = new Map(spots.map((spot, n) => [spot.key, n]));
  const near = spots.map(() => []);
  const isLink = (edge) => edge.type === "LINKED";
  for (const edge of [...edges].sort((one, other) => isLink(one) - isLink(other))) {
    const [a, b] = [places.get(edge.source), places.get(edge.target)];
    if (a == null || b == null) continue;
    // A ring's links join nearly every pair, and would pull it into a ball.
    if (isLink(edge) && near[a].some((between) => near[b].includes(between))) continue;
    near[a].push(b);
    near[b].push(a);
  }
  return near;
}

function distances(near, from) {
  const [hops, queue] = [[], [from]];
  hops[from] = 0;
  for (const n of queue) {
    for (const other of near[n]) {
      if (hops[other] != null) continue;
      hops[other] = hops[n] + 1;
      queue.push(other);
    }
  }
  return hops;
}
