// The explorer's side panel.
import { el, number, t, toast, won } from "/static/shell.js";
import { askToDecide } from "/static/links.js";
import { dot, icon, settings } from "/static/explorer/canvas.js";
import { aboutEdge, aboutNode, quotation, section, stored } from "/static/explorer/facts.js";
import { nodeLine } from "/static/explorer/finder.js";

const decides = Boolean(document.getElementById("decision-dialog"));
const button = (picture, label, onclick, kind = "") => el("button", { type: "button", class: `button small ${kind}`, onclick }, picture && icon(picture), label);
const waiting = () => el("p", {}, el("span", { class: "spinner" }));

export class Panel {
  #answers = new Map();

  /** `actions` has select(key) and path(nodes). */
  constructor(element, view, actions) {
    Object.assign(this, { element, view, actions });
  }

  show(chosen) {
    const [first] = chosen;
    const parts = chosen.length > 1 ? this.#several(chosen) : !first ? this.#overview() : first.type ? this.#edge(first) : this.#node(first);
    const scrolled = this.shown === first?.key ? this.element.scrollTop : 0;
    this.element.replaceChildren(...parts.filter(Boolean));
    [this.shown, this.element.scrollTop] = [first?.key, scrolled];
  }

  /** Fills `box` when the answer comes, or at once if it was asked before. */
  #fill(box, path, parameters, parts) {
    const name = JSON.stringify([path, parameters, this.view.period()]);
    const put = (answer) => box.replaceChildren(...parts(answer).flat().filter(Boolean));
    if (this.#answers.has(name)) put(this.#answers.get(name));
    else {
      box.append(waiting());
      this.view.ask(path, parameters).then(
        (answer) => (this.#answers.set(name, answer), box.isConnected && put(answer)),
        (error) => box.replaceChildren(el("p", { class: "notice danger" }, error.message)),
      );
    }
    return box;
  }

  #line = (node) => el("button", { type: "button", class: "line", onclick: () => this.actions.select(node.key) }, nodeLine(node));

  #overview() {
    const { nodes, state } = this.view;
    const route = state.route.length > 0 && section(t("The path"), el("div", { class: "lines" }, state.route.map((key) => this.#line(nodes.get(key)))));
    const hint = el("p", { class: "quiet" }, t("Click a node or an edge to see it. Double-click a node to expand it. Shift-drag selects several."));
    return [route, section(t("In this view"), hint, el("div", { class: "lines" }, [...nodes.values()].map(this.#line)))];
  }

  #several(chosen) {
    const nodes = chosen.filter((one) => !one.type);
    const others = [...this.view.nodes.keys()].filter((key) => !nodes.some((node) => node.key === key));
    const actions = el(
      "div",
      { class: "actions" },
      nodes.length === 2 && button("route", t("Find a path"), () => this.actions.path(nodes)),
      button("eye-off", t("Hide"), () => this.view.hide(chosen.map((one) => one.key))),
      nodes.length > 0 && button("", t("Hide the others"), () => this.view.hide(others)),
    );
    return [section(t("%(n)s selected", { n: chosen.length }), actions, el("div", { class: "lines" }, nodes.map(this.#line)))];
  }

  #node(node) {
    const { view } = this;
    const offspring = view.offspring(node.key);
    const about = aboutNode(
      node,
      button("route", t("Find a path"), () => this.actions.path([node])),
      offspring.length > 0 && button("shrink", t("Collapse"), () => view.hide(offspring)),
      button("eye-off", t("Hide"), () => view.hide([node.key])),
    );
    const ways = this.#fill(el("div", { class: "ways" }), "node", { node: node.key }, ({ relations }) => {
      const hidden = relations.reduce((sum, way) => sum + Math.max(0, way.neighbours - view.drawnBy(node.key, way).length), 0);
      const told = hidden ? t("Hidden neighbours: %(n)s", { n: number(hidden) }) : relations.length ? t("Every neighbour is in the view.") : t("It has no neighbours.");
      return [el("p", { class: "quiet", id: "hidden-count" }, told), relations.map((way) => this.#way(node, way))];
    });
    const edges = view.edges.filter((edge) => edge.source === node.key || edge.target === node.key).map((edge) => {
      const other = view.nodes.get(edge.source === node.key ? edge.target : edge.source);
      const arrow = edge.type === "LINKED" ? "↔" : edge.source === node.key ? "→" : "←";
      const words = el("span", {}, el("b", {}, `${arrow} ${other.title}`), el("small", {}, [...new Set([edge.name, edge.title])].join(" · ")));
      return el("button", { type: "button", class: "line", "data-edge": edge.type, onclick: () => this.actions.select(edge.key) }, dot(other.label), words);
    });
    return [about, section(t("Expand"), ways), edges.length > 0 && section(t("Its edges in the view"), el("div", { class: "lines" }, edges)), stored(node)];
  }

  #way(node, way) {
    const drawn = this.view.drawnBy(node.key, way).length;
    const money = way.amount != null && t("Transfers: %(n)s, %(amount)s", { n: number(way.edges), amount: won(way.amount) });
    const words = el("span", {}, el("b", {}, `${way.name} · ${settings.labels[way.label]}`), money && el("small", {}, money));
    const count = el("span", { class: "count", title: t("In the view, of all") }, `${number(drawn)} / ${number(way.neighbours)}`);
    const done = drawn >= way.neighbours;
    const attributes = { type: "button", class: "line", disabled: done, "data-way": `${way.type} ${way.direction} ${way.label}` };
    return el("button", { ...attributes, onclick: () => this.view.expand(node.key, way) }, dot(way.label), words, count, icon(done ? "check" : "plus"));
  }

  #edge(edge) {
    const ends = el("div", { class: "lines" }, [edge.source, edge.target].map((key) => this.#line(this.view.nodes.get(key))));
    const hide = el("div", { class: "actions" }, button("eye-off", t("Hide"), () => this.view.hide([edge.key])));
    const evidence = { TRANSFER: () => this.#transfers(edge, el("div", { class: "stack" }), 25), LINKED: () => this.#grounds(edge) }[edge.type];
    return [aboutEdge(edge, ends), evidence && section(t("Evidence"), evidence()), section("", hide), edge.type !== "TRANSFER" && stored(edge)];
  }

  #transfers(edge, box, limit) {
    const row = (one) => {
      const when = one.at.replace("T", " ").slice(0, one.precision >= 86_400 ? 10 : 16);
      const amount = el("td", { class: `num ${one.flagged ? "flagged reason" : ""}` }, won(one.amount));
      return el("tr", {}, el("td", {}, el("a", { href: `/transfers/${one.transfer}` }, when)), amount);
    };
    return this.#fill(box, "transfers", { source: edge.source, target: edge.target, limit }, ({ transfers, more }) => [
      el("table", { class: "table dense" }, el("tbody", {}, transfers.map(row))),
      more && el("p", { class: "quiet" }, t("The first %(n)s of %(all)s. The account's page has them all.", { n: limit, all: number(edge.properties.count) })),
      more && limit < 1000 && button("", t("Show more"), () => this.#transfers(edge, box, Math.min(1000, limit * 4))),
    ]);
  }

  #grounds({ properties: { id } }) {
    const decide = (label, decision, kind) => button("", label, () => this.#decide(id, label, decision), kind);
    return this.#fill(el("div", { class: "stack" }), `links/${encodeURIComponent(id)}`, {}, (link) => [
      el("b", {}, link.shared),
      link.quotes.map(([name, quote]) => el("div", {}, el("small", {}, name), quotation(quote))),
      link.caveat && el("p", { class: "notice warning" }, link.caveat),
      link.decided_by && el("p", { class: "quiet" }, [link.decided_by, link.decided_note].filter(Boolean).join(" · ")),
      decides && el("div", { class: "actions" }, link.decided_by ? decide(t("Undo the decision"), null) : [decide(t("Accept"), "accepted"), decide(t("Reject"), "rejected", "danger")]),
    ]);
  }

  #decide(link, label, decision) {
    askToDecide(label, { links: [link], decision }, () => {
      toast(t("Saved."));
      this.#answers.clear();
      return this.view.refresh();
    });
  }
}
