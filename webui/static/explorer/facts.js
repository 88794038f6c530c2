// What a node or an edge is, for a side panel.
import { el, t } from "/static/shell.js";
import { dot, icon, settings } from "/static/explorer/canvas.js";

export const section = (title, ...children) => el("section", {}, title && el("h3", {}, title), ...children);
export const quotation = (quote) => quote && el("blockquote", { lang: "ko" }, quote);
const listed = (pairs, kind = "") => pairs.length > 0 && el("dl", { class: `properties ${kind}` }, pairs.flatMap(([name, value]) => [el("dt", {}, name), el("dd", {}, String(value))]));

export function stored({ properties }) {
  const pairs = Object.entries(properties);
  return pairs.length > 0 && section("", el("details", {}, el("summary", { class: "quiet" }, t("Stored properties")), listed(pairs, "mono")));
}

export function aboutNode(node, ...actions) {
  return section(
    "",
    el("header", { class: "line" }, dot(node.label), el("span", {}, el("small", {}, settings.labels[node.label]), el("h2", {}, node.title))),
    node.common && el("p", { class: "notice warning" }, t("Everyone shares this, so it is evidence of nothing.")),
    listed(node.details),
    quotation(node.quote),
    el("div", { class: "actions" }, node.href && el("a", { class: "button small", href: node.href }, icon("external-link"), t("Open its page")), actions),
  );
}

export function aboutEdge(edge, ...more) {
  const header = el("header", {}, el("small", {}, edge.name), el("h2", {}, edge.title));
  return section("", header, ...more, listed(edge.details), quotation(edge.quote));
}
