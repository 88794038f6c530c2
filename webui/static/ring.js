// The drawing on a ring's page.
import { api, colour, number, t } from "/static/shell.js";

const container = document.getElementById("picture");
const { elements, hidden } = await api(`/api/rings/${container.dataset.ring}/picture`);
if (hidden) document.getElementById("left-out").textContent = t("%(n)s later calls and reports are not drawn.", { n: number(hidden) });

const TOKENS = { call: "call", report: "danger", account: "account", phone: "phone", messenger: "phone", website: "website", app: "website", persona: "persona" };
const text = { "text-valign": "bottom", "text-margin-y": 3, "text-outline-color": colour("paper"), "text-outline-width": 2 };
const style = [
  {
    selector: "node",
    style: {
      ...text,
      label: "data(label)",
      shape: "round-rectangle",
      width: 22,
      height: 22,
      color: colour("ink"),
      "font-family": getComputedStyle(container).fontFamily,
      "font-size": 12,
      "font-weight": 600,
      "text-wrap": "ellipsis",
      "text-max-width": 170,
      "background-color": (node) => colour(TOKENS[node.data("kind")] ?? "party"),
    },
  },
  { selector: "node[kind='call'], node[kind='report']", style: { shape: "ellipse", width: 14, height: 14, color: colour("quiet"), "font-size": 11, "font-weight": 400 } },
  { selector: "edge", style: { width: 1.2, "line-color": colour("edge") } },
  { selector: "edge[kind='money']", style: { width: 2, "line-style": "dashed", "line-color": colour("account") } },
  { selector: "edge[kind='link']", style: { width: 2, "line-color": colour("accent") } },
  { selector: ".dim", style: { opacity: 0.15 } },
];
const drawing = window.cytoscape({ container, elements, style, layout: { name: "circle" }, maxZoom: 1.2, userZoomingEnabled: false });
drawing.layout({ name: "cose", animate: false, nodeDimensionsIncludeLabels: true, idealEdgeLength: () => 50, nodeRepulsion: () => 60_000, gravity: 0.4 }).run();

// The layout is round and the card is wide, so its longer side is laid across the card and stretched.
const box = drawing.nodes().boundingBox({ includeLabels: false });
drawing.nodes().positions((node) => {
  const [x, y] = [(node.position("x") - box.x1) / box.w, (node.position("y") - box.y1) / box.h];
  const [across, down] = box.w >= box.h ? [x, y] : [y, x];
  const room = Math.sqrt(drawing.nodes().length / 40);
  return { x: across * container.clientWidth * 0.9 * room, y: down * container.clientHeight * 0.9 * room };
});
drawing.fit(undefined, 12);
drawing.on("mouseover", "node", ({ target }) => {
  drawing.elements().not(target.closedNeighborhood()).addClass("dim");
  container.style.cursor = target.data("href") ? "pointer" : "";
});
drawing.on("mouseout", "node", () => {
  drawing.elements().removeClass("dim");
  container.style.cursor = "";
});
drawing.on("tap", "node", ({ target }) => target.data("href") && location.assign(target.data("href")));
