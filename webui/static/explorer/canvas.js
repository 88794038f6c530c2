// The drawing that the explorer and the console share.
import { colour, el, language } from "/static/shell.js";

export const settings = JSON.parse(document.querySelector("[data-settings]").dataset.settings);
const TOKENS = { Call: "call", Report: "danger", Account: "account", Phone: "phone", Messenger: "phone", Website: "website", App: "website", Persona: "persona", Detail: "persona", Fact: "fact", Entity: "fact", Qualifier: "fact", Ring: "night" };
const tints = {};
export const tint = (label) => (tints[label] ??= colour(TOKENS[label] ?? "party"));
export const icon = (name) => document.getElementById("icons").content.querySelector(`[data-icon="${name}"] svg`).cloneNode(true);
const compact = new Intl.NumberFormat(language, { notation: "compact" });
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const clip = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

export function dot(label) {
  const shown = el("span", { class: "dot", title: settings.labels[label] }, icon(label));
  shown.style.background = tint(label);
  return shown;
}

const pictures = new Map();
/** The label's icon, with how many neighbours are not drawn. */
function picture(label, hidden) {
  const badge = hidden > 0 ? `+${compact.format(hidden)}` : "";
  if (!pictures.has(label + badge)) {
    const lines = [...icon(label).children].map((line) => new XMLSerializer().serializeToString(line)).join("");
    const width = 8 + badge.length * 6.2;
    const pill = `<rect x="68" y="3" width="${width}" height="15" rx="7.5" fill="#fff" stroke="${colour("edge")}"/>
      <text x="${68 + width / 2}" y="14" font-size="10" font-weight="600" font-family="sans-serif" text-anchor="middle" fill="${colour("soft")}">${badge}</text>`;
    const drawing = `<svg xmlns="http://www.w3.org/2000/svg" width="360" height="180" viewBox="0 0 120 60">
      <g transform="translate(50 20) scale(.833)" fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round" stroke-linejoin="round">${lines}</g>${badge && pill}</svg>`;
    pictures.set(label + badge, `data:image/svg+xml,${encodeURIComponent(drawing)}`);
  }
  return pictures.get(label + badge);
}

function style(font) {
  const line = (token) => ({ "line-color": colour(token), "target-arrow-color": colour(token) });
  const text = { "font-family": font, "text-background-color": colour("paper"), "text-background-opacity": 0.85, "text-background-padding": 1, "text-background-shape": "roundrectangle", "min-zoomed-font-size": 5 };
  const image = { "background-image": "data(picture)", "background-width": 120, "background-height": 60, "background-clip": "none", "background-image-containment": "over", "bounds-expansion": 40 };
  return Object.entries({
    node: { ...text, ...image, label: "data(words)", width: 38, height: 38, "background-color": "data(tint)", color: colour("ink"), "font-size": 12, "line-height": 1.25, "text-wrap": "wrap", "text-valign": "bottom", "text-margin-y": 6, "overlay-opacity": 0 },
    "node.flagged": { "outline-width": 2.5, "outline-offset": 3, "outline-color": colour("danger") },
    "node.common": { "background-opacity": 0.5 },
    "node:selected, node.route": { "underlay-color": colour("accent"), "underlay-opacity": 0.2, "underlay-padding": 11, "underlay-shape": "ellipse", "font-weight": 700 },
    edge: { ...text, ...line("edge"), width: 1.4, "curve-style": "bezier", "control-point-step-size": 34, "target-arrow-shape": "triangle", "arrow-scale": 0.9, color: colour("soft"), "font-size": 10.5, "text-rotation": "autorotate", "overlay-opacity": 0 },
    "edge.NAMES": line("party"),
    "edge.TRANSFER": { ...line("account"), width: "data(width)", label: "data(words)" },
    "edge.TRANSFER.flagged": line("danger"),
    "edge.LINKED": { ...line("accent"), "target-arrow-shape": "none", "line-opacity": 0.3, width: 1.2 },
    "edge.accepted": { ...line("good"), "line-opacity": 1, width: 2 },
    "edge.suggested, edge.inferred": { "line-style": "dashed" },
    "edge.rejected": { ...line("danger"), "line-style": "dotted", "line-opacity": 0.6 },
    "edge.near, edge.route, edge:selected": { label: "data(words)", "line-opacity": 1 },
    "edge.route, edge:selected": { "underlay-color": colour("accent"), "underlay-opacity": 0.2, "underlay-padding": 5 },
    ".outside": { opacity: 0.3 },
    ".dim": { opacity: 0.15 },
    ".off": { display: "none" },
    ".off:selected, edge.route": { display: "element" },
  }).map(([selector, style]) => ({ selector, style }));
}

export class Canvas {
  constructor(container) {
    this.cy = window.cytoscape({ container, style: style(getComputedStyle(container).fontFamily), minZoom: 0.08, maxZoom: 2.5 });
    const { cy } = this;
    const unlit = () => {
      cy.elements().removeClass("dim near");
      container.style.cursor = "";
    };
    cy.on("mouseover", "node", ({ target }) => {
      cy.elements().not(target.closedNeighborhood()).addClass("dim");
      target.connectedEdges().addClass("near");
    });
    cy.on("mouseover", "edge", ({ target }) => target.addClass("near"));
    cy.on("mouseover", "*", () => (container.style.cursor = "pointer"));
    cy.on("mouseout", "*", unlit);
    container.addEventListener("mouseleave", unlit);
    for (const button of container.parentElement.querySelectorAll("[data-zoom]")) button.onclick = () => this.zoom(Number(button.dataset.zoom));
  }

  /** A node has `x`, `y`, `hidden` and `marks` beside what the API gives, and an edge has `marks`. */
  draw(nodes, edges) {
    const { cy } = this;
    const wanted = new Set([...nodes, ...edges].map((one) => one.key));
    const put = (one, data, marks) => {
      const known = cy.getElementById(one.key);
      const element = known.length ? known : cy.add({ data: { id: one.key, source: one.source, target: one.target, ...data } });
      return element.data({ ...data, one }).classes([...marks, ...(one.marks ?? [])].filter(Boolean));
    };
    cy.batch(() => {
      cy.elements().filter((element) => !wanted.has(element.id())).remove();
      for (const node of nodes) {
        const words = [clip(node.title, 24), clip(node.caption, 20)].filter(Boolean).join("\n");
        const data = { words, tint: tint(node.label), picture: picture(node.label, node.hidden) };
        const drawn = put(node, data, [node.flagged && "flagged", node.common && "common"]);
        if (!drawn.grabbed()) drawn.position({ x: node.x, y: node.y });
      }
      for (const edge of edges) {
        const { amount, flagged, inferred, standing } = edge.properties;
        const width = Math.min(5, Math.max(1.2, Math.log10(amount || 1) - 4.4));
        put(edge, { words: edge.title, width }, [edge.type, flagged && "flagged", inferred && "inferred", standing]);
      }
    });
  }

  /** With `lazy`, only if something lies outside the window. */
  fit({ lazy = false, glide = true } = {}) {
    const { cy } = this;
    const all = cy.resize().nodes().not(".off");
    if (!all.length) return;
    const [box, seen] = [all.boundingBox(), cy.extent()];
    if (lazy && box.x1 >= seen.x1 && box.x2 <= seen.x2 && box.y1 >= seen.y1 && box.y2 <= seen.y2) return;
    const zoom = Math.max(cy.minZoom(), Math.min(lazy ? cy.zoom() : 1.15, (cy.width() - 24) / box.w, (cy.height() - 40) / box.h));
    const pan = { x: cy.width() / 2 - (box.x1 + box.w / 2) * zoom, y: cy.height() / 2 - (box.y1 + box.h / 2) * zoom };
    if (glide && !calm) cy.stop().animate({ zoom, pan }, { duration: 260, easing: "ease-out" });
    else cy.stop().viewport({ zoom, pan });
  }

  zoom(factor) {
    const { cy } = this;
    if (factor) cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
    else this.fit();
  }

  png(maxWidth, maxHeight, output = "base64uri") {
    this.cy.elements().removeClass("dim near");
    const { w, h } = this.cy.elements().boundingBox();
    return this.cy.png({ full: true, bg: "#fff", output, scale: Math.min(2, maxWidth / w, maxHeight / h) });
  }
}
