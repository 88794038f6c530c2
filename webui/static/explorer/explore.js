// The explorer's page.
import { api, download, el, number, t, toast, typing } from "/static/shell.js";
import { address, blank, restored } from "/static/explorer/address.js";
import { Canvas } from "/static/explorer/canvas.js";
import { finder } from "/static/explorer/finder.js";
import { legend } from "/static/explorer/legend.js";
import { Panel } from "/static/explorer/panel.js";
import { pathFinder } from "/static/explorer/routes.js";
import { View } from "/static/explorer/view.js";

const LONGEST_ADDRESS = 16_000; // that a case keeps
const $ = (id) => document.getElementById(id);
const on = (id, action) => $(id)?.addEventListener("click", action);
const view = new View();
const canvas = new Canvas($("canvas"));
const { cy } = canvas;
const chosen = () => cy.$(":selected").map((element) => element.data("one"));
const path = pathFinder(view, tell);
const panel = new Panel($("panel"), view, { select, path });

function tell(text, tone) {
  $("told").replaceChildren(el("p", { class: `notice ${tone}`, title: t("Close"), onclick: () => $("told").replaceChildren() }, text));
}

function select(key) {
  cy.$(":selected").unselect();
  cy.getElementById(key).select();
}

function draw() {
  const { spots, off, cut, route } = view.state;
  const nodes = spots.map(({ key, x, y }) => {
    const node = view.nodes.get(key);
    const marks = [off.includes(node.label) && "off", view.isOutside(node) && "outside", route.includes(key) && "route"];
    return { ...node, x, y, marks, hidden: view.hidden(key) };
  });
  const edges = view.edges.map((edge) => {
    const [a, b] = [route.indexOf(edge.source), route.indexOf(edge.target)];
    const onRoute = a >= 0 && b >= 0 && Math.abs(a - b) === 1 && !["suggested", "rejected"].includes(edge.properties.standing);
    const outside = [edge.source, edge.target].some((key) => view.isOutside(view.nodes.get(key)));
    return { ...edge, marks: [(off.includes(edge.type) || cut.includes(edge.key)) && "off", onRoute && "route", outside && "outside"] };
  });
  canvas.draw(nodes, edges);
  const toggle = (name) => view.change((state) => (state.off = off.includes(name) ? off.filter((one) => one !== name) : [...off, name]));
  legend($("legend"), nodes, edges, off, toggle);
  const hidden = edges.filter((edge) => cut.includes(edge.key)).length;
  const faded = nodes.filter((node) => view.isOutside(node)).length;
  if (hidden) $("legend").append(el("button", { type: "button", class: "said", onclick: () => view.change((state) => (state.cut = [])) }, t("Show the hidden edges (%(n)s)", { n: hidden })));
  if (faded) $("legend").append(el("span", { class: "said" }, t("Faded, for lying outside the period: %(n)s", { n: faded })));
}

view.addEventListener("begin", () => $("told").replaceChildren());
view.addEventListener("counted", draw);
view.addEventListener("busy", () => $("explorer").setAttribute("aria-busy", view.busy > 0));
view.addEventListener("missing", ({ detail }) => tell(t("Left out, because the graph does not have them: %(n)s", { n: number(detail) }), "warning"));
view.addEventListener("change", ({ detail: { grown, fresh } }) => {
  const { spots, since, until, selected } = view.state;
  $("start").hidden = spots.length > 0;
  $("panel").hidden = $("legend").hidden = $("zoom").hidden = !spots.length;
  for (const tool of document.querySelectorAll("[data-needs-view]")) tool.disabled = !spots.length;
  [$("undo").disabled, $("redo").disabled] = [!view.past.length, !view.future.length];
  [$("since").value, $("until").value] = [since, until];
  $("any-time").hidden = !since && !until;
  draw();
  if (selected || chosen().length < 2 || view.state.route.length) select(selected);
  panel.show(chosen());
  if (grown || fresh) canvas.fit({ lazy: !fresh, glide: !fresh });
});

let settling = 0;
cy.on("select unselect", () => {
  clearTimeout(settling);
  settling = setTimeout(() => {
    const all = chosen();
    const selected = all.length === 1 ? all[0].key : "";
    if (selected && selected === view.state.selected && panel.shown === selected) return;
    view.state.selected = selected;
    panel.show(all);
    view.remember();
  });
});
cy.on("dbltap", "node", ({ target }) => view.change((state) => view.open(state, target.id())));
cy.on("dragfreeon", "node", () => {
  const at = new Map(cy.nodes().map((node) => [node.id(), { x: Math.round(node.position("x")), y: Math.round(node.position("y")) }]));
  view.change((state) => state.spots.forEach((spot) => Object.assign(spot, at.get(spot.key))));
});

finder($("find"), (node, input) => {
  input.value = "";
  view.change((state) => {
    state.selected = node.key;
    return state.spots.length ? view.add(state, [node.key]) : view.open(state, node.key);
  });
});
on("undo", () => view.travel(true));
on("redo", () => view.travel(false));
on("path", () => path(chosen().filter((one) => !one.type)));
on("tidy", () => view.change((state) => state.spots.forEach((spot) => (spot.x = spot.y = null))));
on("clear", () => view.change((state) => Object.assign(state, blank())));
on("any-time", () => view.change((state) => Object.assign(state, { since: "", until: "" })));
for (const end of [$("since"), $("until")]) {
  end.addEventListener("change", () => {
    const [since, until] = [$("since").value, $("until").value];
    // A year is complete only at its fourth digit.
    if ([since, until].every((day) => !day || /^[12]\d{3}-/.test(day))) view.change((state) => Object.assign(state, { since, until }));
  });
}

const keys = () => [...view.nodes.keys()];
on("export-picture", () => download("/api/exports/graph-picture", { formats: [], json: { image: canvas.png(4000, 3000, "base64"), nodes: keys() } }));
on("export-table", () => download("/api/exports/graph", { json: { nodes: keys(), ...view.period() } }));
on("keep", () => {
  $("keep-form").elements.title.value = view.nodes.get(view.state.spots[0].key).title.slice(0, 200);
  $("keep-dialog").showModal();
});
$("keep-form")?.addEventListener("submit", async ({ target: form }) => {
  const url = await address(view.state);
  if (url.length > LONGEST_ADDRESS) return toast(t("This view is too large for a case. Hide some nodes first."), "danger");
  const { chooseCase } = await import("/static/case_picker.js");
  const kept = await chooseCase();
  if (!kept) return;
  await api(`/api/cases/${kept.id}/views`, { json: { title: form.elements.title.value, url, image: canvas.png(1600, 1200) } });
  tell([t("The view is saved to:"), " ", el("a", { href: `/cases/${kept.id}` }, kept.title)], "good");
});

document.addEventListener("keydown", (event) => {
  if (event.target.closest("input, textarea, select, dialog")) return;
  if ((event.ctrlKey || event.metaKey) && ["KeyZ", "KeyY"].includes(event.code)) {
    event.preventDefault();
    view.travel(event.code === "KeyZ" && !event.shiftKey);
  }
  if (typing(event)) return;
  if (["Delete", "Backspace"].includes(event.key)) view.hide(chosen().map((one) => one.key));
  if (event.key === "Escape") select("");
  if (event.code === "KeyF") canvas.fit();
});

const asked = new URLSearchParams(location.search);
const begin = async (state) => {
  const damaged = () => tell(t("This link is damaged, so its view cannot be restored."), "danger");
  if (asked.has("view")) Object.assign(state, await restored(asked.get("view")).catch(damaged));
  for (const key of asked.getAll("node").slice(0, 10)) await view.open(state, key);
};
await view.change(begin, { undoable: false }).catch((error) => {
  return view.change(() => tell(error.message, "danger"));
});
