// A query's answer, as a table or a graph.
import { el, number, t } from "/static/shell.js";
import { address, blank } from "/static/explorer/address.js";
import { Canvas, dot, settings } from "/static/explorer/canvas.js";
import { aboutEdge, aboutNode, section, stored } from "/static/explorer/facts.js";
import { place } from "/static/explorer/layout.js";
import { legend } from "/static/explorer/legend.js";

const $ = (id) => document.getElementById(id);
const LONG = 240;
// Numbers that name something are written without commas.
const NAMING = /(^|[._ ])(id|transfer|second|year|number|sequence)$/i;
let [canvas, drawn, spots, current] = [];

function folded(summary, text) {
  return el("details", {}, el("summary", {}, summary), el("pre", {}, text));
}

function cell(value, column, nodes) {
  if (value === null) return el("span", { class: "quiet" }, "—");
  if (typeof value === "number") return Number.isInteger(value) && !NAMING.test(column) ? number(value) : String(value);
  if (typeof value !== "object") {
    const text = String(value);
    if (/^\d{3}:[\d*]{6,}$/.test(text)) return el("a", { class: "nowrap", href: `/explore?${new URLSearchParams({ node: `Account:${text}` })}` }, text);
    if (/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/.test(text)) return el("span", { class: "nowrap" }, text.replace("T", " "));
    return text.length > LONG ? folded(`${text.slice(0, LONG)}…`, text) : el("span", { class: text.length < 28 ? "nowrap" : "prose" }, text);
  }
  const node = typeof value._label === "string" && typeof value.id === "string" && nodes.get(`${value._label}:${value.id}`);
  const whole = JSON.stringify(value, null, 1);
  if (node) return folded([dot(node.label), el("a", { href: `/explore?${new URLSearchParams({ node: node.key })}` }, node.title)], whole);
  if (typeof value._type === "string") return folded(el("span", { class: "tag mono" }, value._type), whole);
  if (Array.isArray(value.nodes) && Array.isArray(value.relationships)) return folded(value.nodes.map((one) => nodes.get(`${one?._label}:${one?.id}`)?.title ?? "?").join(" — "), whole);
  const text = JSON.stringify(value);
  return text.length > LONG ? folded(`${text.slice(0, LONG)}…`, whole) : el("code", { class: "prose" }, text);
}

function table({ columns, headings, rows, graph }) {
  const nodes = new Map(graph.nodes.map((node) => [node.key, node]));
  const kinds = columns.map((_, n) => ({ class: rows.some((row) => typeof row[n] === "number") && "num" }));
  const line = (row) => el("tr", {}, row.map((value, n) => el("td", kinds[n], cell(value, columns[n], nodes))));
  const head = el("thead", {}, el("tr", {}, columns.map((name, n) => el("th", { ...kinds[n], title: name }, headings[n]))));
  return el("table", { class: "table dense top" }, head, el("tbody", {}, rows.map(line)));
}

function draw() {
  if (drawn === current) return;
  drawn = current;
  canvas ??= new Canvas($("canvas"));
  const keys = new Set(spots.map((spot) => spot.key));
  const edges = current.graph.edges.filter((edge) => keys.has(edge.source) && keys.has(edge.target));
  place(spots, edges);
  const nodes = spots.map((spot, n) => ({ ...current.graph.nodes[n], ...spot }));
  canvas.draw(nodes, edges);
  legend($("legend"), nodes, edges);
  const describe = (one) => {
    const hint = section("", el("p", { class: "quiet" }, t("Click a node or an edge to see it.")));
    $("panel").replaceChildren(...(one ? [one.type ? aboutEdge(one) : aboutNode(one), stored(one)] : [hint]).filter(Boolean));
  };
  canvas.cy.off("select").on("select", ({ target }) => describe(target.data("one")));
  describe();
  canvas.fit({ glide: false });
}

export function showAs(form) {
  const graph = form === "graph" && spots.length > 0;
  [$("rows").hidden, $("drawing").hidden] = [graph, !graph];
  for (const button of document.querySelectorAll("[data-as]")) button.setAttribute("aria-pressed", (button.dataset.as === "graph") === graph);
  if (graph) draw();
}

/** With no `form`, an answer that has edges is drawn. */
export function show(answer, form) {
  const { rows, more, seconds, hints, graph } = (current = answer);
  spots = graph.nodes.slice(0, settings.largest).map(({ key }) => ({ key }));
  $("result").hidden = false;
  $("counted").textContent = t("Rows: %(n)s · %(seconds)s s", { n: number(rows.length) + (more ? "+" : ""), seconds: seconds.toFixed(2) });
  $("rows").replaceChildren(table(answer), rows.length ? "" : el("p", { class: "empty quiet" }, t("The query found no rows.")));
  $("rows").scrollTo(0, 0);
  document.querySelector("[data-as=graph]").disabled = $("explore").hidden = !spots.length;
  const said = [
    more && t("These are only the first %(n)s rows: there are more. Narrow the query, or have an investigator export it whole.", { n: number(rows.length) }),
    graph.nodes.length > spots.length && t("The graph shows the first %(n)s of %(all)s nodes.", { n: spots.length, all: number(graph.nodes.length) }),
    graph.loose > 0 && t("Relationships that cannot be drawn, since the query does not return both their ends: %(n)s", { n: number(graph.loose) }),
    ...hints,
  ];
  $("told").replaceChildren(...said.filter(Boolean).map((text) => el("p", { class: "notice warning" }, text)));
  showAs(form || (graph.edges.length ? "graph" : "table"));
}

$("explore").addEventListener("click", async () => location.assign(await address({ ...blank(), spots })));
