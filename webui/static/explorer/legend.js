// What the colours and lines mean, and how many of each are drawn. A click turns a kind off or on.
import { el, number, t } from "/static/shell.js";
import { dot, settings } from "/static/explorer/canvas.js";

const grouped = (all, by) => [...new Set(all.map((one) => one[by]))].map((name) => [name, all.filter((one) => one[by] === name)]);

export function legend(element, nodes, edges, off = [], toggle = null) {
  const entry = (name, sign, words, count) => {
    const pressed = toggle && { type: "button", "aria-pressed": String(!off.includes(name)), title: t("Show or hide"), onclick: () => toggle(name) };
    return el(toggle ? "button" : "span", { "data-kind": name, ...pressed }, sign, words, el("b", {}, number(count)));
  };
  const stroke = (kind) => el("i", { class: `stroke ${kind}` });
  const any = (test) => edges.some(({ properties }) => test(properties));
  const marks = [
    [nodes.some((node) => node.flagged), el("i", { class: "halo" }), t("Flagged call")],
    [any((edge) => edge.flagged), stroke("flagged"), t("Has a flagged transfer")],
    [any((edge) => edge.inferred || edge.standing === "suggested"), stroke("dashed"), t("Suggested or inferred")],
    [any((edge) => edge.standing === "accepted"), stroke("good"), t("Accepted link")],
    [any((edge) => edge.standing === "rejected"), stroke("dotted"), t("Rejected link")],
    [nodes.some((node) => node.hidden > 0), el("i", { class: "more" }, "+n"), t("Hidden neighbours")],
  ];
  element.replaceChildren(
    ...grouped(nodes, "label").map(([label, all]) => entry(label, dot(label), settings.labels[label], all.length)),
    ...grouped(edges, "type").map(([type, all]) => entry(type, stroke(type), all[0].name, all.length)),
    ...marks.filter(([needed]) => needed).map(([, sign, words]) => el("span", {}, sign, words)),
  );
}
