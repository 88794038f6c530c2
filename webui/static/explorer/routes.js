// The dialog that finds a path between two nodes.
import { el, number, t } from "/static/shell.js";
import { settings } from "/static/explorer/canvas.js";
import { finder } from "/static/explorer/finder.js";

const dialog = document.getElementById("path-dialog");
const form = dialog.querySelector("form");
const outcome = document.getElementById("path-outcome");

function verdict({ nodes, stopped, hubs, avoided, visited }, hops) {
  const bounds = {
    hops: t("No path of up to %(n)s steps was found. A longer one may exist.", { n: hops }),
    nodes: t("The search stopped at its limit of nodes, after %(n)s. A path may exist: narrow the period, or start nearer.", { n: number(visited) }),
    seconds: t("The search stopped at its limit of time, after %(n)s nodes. A path may exist.", { n: number(visited) }),
  };
  const found = nodes.length ? t("Steps on the shortest path found: %(n)s. There may be others as short.", { n: nodes.length - 1 }) : bounds[stopped] ?? t("No path joins them, except perhaps through what is never passed.");
  const names = hubs.map((hub) => hub.title).join(", ") + (avoided > hubs.length ? ", …" : "");
  const busy = avoided ? t("Not passed, for having over %(most)s neighbours (%(n)s): %(names)s", { most: number(settings.hub), n: number(avoided), names }) : "";
  return `${found} ${busy}`.trim();
}

/** Gives the function that opens the dialog, with up to two nodes filled in. */
export function pathFinder(view, tell) {
  const ends = new Map();
  const choose = (node, input) => {
    ends.set(input, node);
    input.value = node?.title ?? "";
  };
  for (const box of dialog.querySelectorAll(".finder")) finder(box, choose, () => [...view.nodes.values()]);
  form.addEventListener("input", ({ target }) => ends.delete(target));
  const say = (text) => outcome.replaceChildren(el("p", { class: "notice warning" }, text));
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [source, target] = [form.source, form.elements.target].map((input) => ends.get(input)?.key);
    if (!source || !target) return say(t("Choose both ends from the lists."));
    outcome.replaceChildren(el("span", { class: "spinner" }));
    const found = await view.ask("path", { source, target, hops: form.hops.value }).finally(() => outcome.replaceChildren());
    if (!found.nodes.length) return say(verdict(found, form.hops.value));
    dialog.close();
    await view.change((state) => {
      [state.route, state.selected] = [found.nodes.map((node) => node.key), ""];
      view.add(state, state.route);
    });
    tell(verdict(found), "info");
  };
  return ([first, second] = []) => {
    choose(first, form.source);
    choose(second, form.elements.target);
    outcome.replaceChildren();
    dialog.showModal();
    (first ? form.elements.target : form.source).focus();
  };
}
