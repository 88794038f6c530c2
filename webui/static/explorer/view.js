// What the explorer holds: the view, its past and future, and what the graph says of it.
import { api, number, t, toast } from "/static/shell.js";
import { address, blank } from "/static/explorer/address.js";
import { settings } from "/static/explorer/canvas.js";
import { place } from "/static/explorer/layout.js";

const PAGE = 20;

export class View extends EventTarget {
  state = blank();
  nodes = new Map();
  edges = [];
  past = [];
  future = [];
  busy = 0;
  #degrees = new Map();
  #queue = Promise.resolve();
  #writes = 0;

  /** Changes take turns, so that each begins from the last one's result. */
  #turn(work) {
    this.busy++;
    this.dispatchEvent(new Event("busy"));
    this.dispatchEvent(new Event("begin"));
    const done = this.#queue.then(work).finally(() => {
      this.busy--;
      this.dispatchEvent(new Event("busy"));
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /** `edit` alters a copy of the state. If it or the server fails, nothing has changed. */
  change(edit, { undoable = true } = {}) {
    return this.#turn(async () => {
      const [before, next] = [this.state, structuredClone(this.state)];
      await edit(next);
      const differs = JSON.stringify({ ...next, selected: "" }) !== JSON.stringify({ ...before, selected: "" });
      await this.#show(next, () => {
        if (undoable && differs) [this.past, this.future] = [[...this.past.slice(-99), before], []];
      });
    });
  }

  travel(back) {
    return this.#turn(async () => {
      const [from, to] = back ? [this.past, this.future] : [this.future, this.past];
      const before = this.state;
      if (from.length) await this.#show(from.at(-1), () => (from.pop(), to.push(before)));
    });
  }

  /** After a decision on a link, which may have changed links and rings. */
  refresh() {
    return this.#turn(() => {
      this.#degrees.clear();
      return this.#show(structuredClone(this.state), () => {}, true);
    });
  }

  async #show(next, commit, afresh = false) {
    const keys = next.spots.map((spot) => spot.key);
    const otherPeriod = next.since !== this.state.since || next.until !== this.state.until;
    if (afresh || otherPeriod || keys.some((key) => !this.nodes.has(key))) {
      const { nodes, edges, missing } = await api("/api/graph/view", { json: { nodes: keys, ...this.period(next) } });
      [this.nodes, this.edges] = [new Map(nodes.map((node) => [node.key, node])), edges];
      next.spots = next.spots.filter((spot) => this.nodes.has(spot.key));
      if (missing.length) this.dispatchEvent(new CustomEvent("missing", { detail: missing.length }));
    }
    const kept = new Set(keys);
    this.nodes = new Map([...this.nodes].filter(([key]) => kept.has(key)));
    this.edges = this.edges.filter((edge) => kept.has(edge.source) && kept.has(edge.target));
    if (!next.route.every((key) => this.nodes.has(key))) next.route = [];
    if (otherPeriod) this.#degrees = new Map();
    const placing = next.spots.filter((spot) => spot.x == null).length;
    place(next.spots, this.edges);
    const fresh = placing === next.spots.length || !this.state.spots.length;
    this.state = next;
    commit();
    this.dispatchEvent(new CustomEvent("change", { detail: { grown: placing > 0, fresh } }));
    await this.remember();
    this.#count().catch(() => {}); // the toast has told of it
  }

  async #count() {
    const known = this.#degrees;
    const nodes = [...this.nodes.keys()].filter((key) => !known.has(key));
    if (!nodes.length) return;
    const found = await api("/api/graph/degrees", { json: { nodes, ...this.period() } });
    for (const key of nodes) known.set(key, found[key] ?? 0);
    this.dispatchEvent(new Event("counted"));
  }

  async remember() {
    const turn = ++this.#writes;
    const url = await address(this.state);
    if (turn === this.#writes) history.replaceState(null, "", url);
  }

  period({ since, until } = this.state) {
    return { ...(since && { since }), ...(until && { until }) };
  }

  ask(path, parameters) {
    return api(`/api/graph/${path}?${new URLSearchParams({ ...parameters, ...this.period() })}`);
  }

  isOutside({ at }) {
    const { since, until } = this.state;
    return Boolean(at && ((since && at.slice(0, 10) < since) || (until && at.slice(0, 10) > until)));
  }

  /** The neighbours in the view, each once for each relation: [{ type, direction, label, key, edge }]. */
  beside(key) {
    const found = new Map();
    for (const edge of this.edges) {
      for (const [here, there, way] of [[edge.source, edge.target, "out"], [edge.target, edge.source, "in"]]) {
        if (here !== key || this.isOutside(this.nodes.get(there))) continue;
        const direction = edge.type === "LINKED" ? "both" : way;
        found.set(`${edge.type} ${direction} ${there}`, { type: edge.type, direction, label: this.nodes.get(there).label, key: there, edge });
      }
    }
    return [...found.values()];
  }

  drawnBy(key, { type, direction, label }) {
    return this.beside(key).filter((one) => one.type === type && one.direction === direction && one.label === label);
  }

  hidden(key) {
    return (this.#degrees.get(key) ?? 0) - this.beside(key).length;
  }

  add(state, keys, parent) {
    const present = new Set(state.spots.map((spot) => spot.key));
    const added = [...new Set(keys)].filter((key) => !present.has(key));
    const room = settings.largest - present.size;
    if (added.length > room) toast(t("A view holds %(most)s nodes, so %(n)s were left out. Hide some first.", { most: settings.largest, n: number(added.length - room) }), "danger");
    state.spots.push(...added.slice(0, room).map((key) => ({ key, parent })));
    state.off = state.off.filter((name) => !keys.some((key) => key.startsWith(`${name}:`)));
  }

  async open(state, key) {
    this.add(state, [key]);
    this.add(state, await this.ask("opening", { node: key }), key);
    state.selected = key;
    // A ring's links join nearly every pair, and would cover what they rest on. The legend brings them back.
    if (state.spots[0].key === key && key.startsWith("Ring:") && !this.nodes.size) state.off.push("LINKED");
  }

  expand(key, way) {
    return this.change(async (state) => {
      const { type, direction, label } = way;
      const { nodes } = await this.ask("neighbours", { node: key, type, direction, label, limit: this.drawnBy(key, way).length + PAGE });
      this.add(state, nodes.map((node) => node.key).filter((other) => !this.nodes.has(other)).slice(0, PAGE), key);
    });
  }

  /** What was added by expanding this node, and by expanding those. */
  offspring(key) {
    const found = new Set([key]);
    for (const parent of found) for (const spot of this.state.spots) if (spot.parent === parent) found.add(spot.key);
    return [...found].slice(1);
  }

  hide(keys) {
    return this.change((state) => {
      state.spots = state.spots.filter((spot) => !keys.includes(spot.key));
      state.cut.push(...this.edges.map((edge) => edge.key).filter((key) => keys.includes(key)));
    });
  }
}
