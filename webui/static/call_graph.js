// A call's facts in the order spoken, between whoever acts on the left and what they act on on the right.
import { colour } from "/static/shell.js";

const ROW = 46;
const container = document.getElementById("drawing");
const elements = JSON.parse(container.dataset.elements);
const facts = elements.filter(({ data }) => data.kind === "fact").sort((a, b) => a.data.at - b.data.at);
const rows = new Map(facts.map(({ data }, row) => [data.id, row]));
const edges = elements.map(({ data }) => data).filter((data) => data.source);

facts.forEach((fact, row) => (fact.position = { x: 0, y: row * ROW }));
const sides = { [-1]: [], 1: [] };
for (const entity of elements.filter(({ data }) => data.kind === "entity")) {
  const acts = edges.filter((edge) => edge.source === entity.data.id).map((edge) => rows.get(edge.target));
  const undergoes = edges.filter((edge) => edge.target === entity.data.id).map((edge) => rows.get(edge.source));
  const all = [...acts, ...undergoes];
  const side = acts.length >= undergoes.length ? -1 : 1;
  entity.position = { x: side * 420, y: (all.reduce((sum, row) => sum + row) / all.length) * ROW };
  sides[side].push(entity.position);
}
for (const column of Object.values(sides)) {
  column.sort((a, b) => a.y - b.y).forEach((place, n) => (place.y = Math.max(place.y, n ? column[n - 1].y + 36 : 0)));
}
container.style.height = `${Math.min(Math.max(...elements.map(({ position }) => position?.y ?? 0)) + 90, 6000)}px`;

const PEOPLE = { caller: "persona", victim: "call" };
const box = { shape: "round-rectangle", label: "data(label)", "text-valign": "center", "font-family": getComputedStyle(container).fontFamily, "font-size": 12 };
const style = [
  {
    selector: "[kind='entity']",
    style: { ...box, width: 210, height: 28, color: "#fff", "font-weight": 600, "text-wrap": "ellipsis", "text-max-width": 198, "background-color": (node) => colour(PEOPLE[node.data("type")] ?? "soft") },
  },
  {
    selector: "[kind='fact']",
    style: { ...box, width: 380, height: 38, color: colour("ink"), "text-wrap": "wrap", "line-height": 1.25, "border-width": 1, "border-color": colour("fact"), "background-color": "mapData(weight, 0, 1, #fffdf5, #ffd45e)" },
  },
  { selector: "edge", style: { width: 1.3, "curve-style": "straight", "line-color": colour("edge"), "target-arrow-shape": "triangle", "target-arrow-color": colour("party"), "arrow-scale": 0.8 } },
  { selector: ".dim", style: { opacity: 0.2 } },
];
const drawing = window.cytoscape({ container, elements, style, layout: { name: "preset", padding: 20 }, maxZoom: 1.05, userZoomingEnabled: false, userPanningEnabled: false, boxSelectionEnabled: false });
// An edge meets a fact at the side that faces its entity, so that it passes behind no other.
drawing.edges().forEach((edge) => {
  const facing = (node, other) => `${other.position("x") > node.position("x") ? 50 : -50}% 0%`;
  edge.style({ "source-endpoint": facing(edge.source(), edge.target()), "target-endpoint": facing(edge.target(), edge.source()) });
});
drawing.on("resize", () => drawing.fit(undefined, 20));
drawing.on("mouseover", "node", ({ target }) => {
  drawing.elements().not(target.closedNeighborhood()).addClass("dim");
  container.style.cursor = target.data("kind") === "fact" ? "pointer" : "";
});
drawing.on("mouseout", "node", () => {
  drawing.elements().removeClass("dim");
  container.style.cursor = "";
});
drawing.on("tap", "[kind='fact']", ({ target }) => location.assign(`#mark-${target.id()}`));
