// A field that finds a node.
import { api, el, t } from "/static/shell.js";
import { dot, settings } from "/static/explorer/canvas.js";

export function nodeLine(node) {
  const about = [settings.labels[node.label], node.caption].filter(Boolean).join(" · ");
  return [dot(node.label), el("span", {}, el("b", {}, node.title), el("small", {}, about))];
}

/** `atHand` gives the nodes to offer while nothing is typed. */
export function finder(box, choose, atHand = () => []) {
  const [input, list] = [box.querySelector("input"), box.querySelector("[role=listbox]")];
  let [timer, asked, current] = [0, 0, 0];
  const options = () => [...list.querySelectorAll("[role=option]")];
  const mark = () => options().forEach((option, n) => option.setAttribute("aria-selected", n === current));
  const open = (shown) => {
    list.hidden = !shown;
    input.setAttribute("aria-expanded", shown);
  };
  const close = () => {
    clearTimeout(timer);
    asked++;
    open(false);
  };

  async function look() {
    const [text, turn] = [input.value.trim(), ++asked];
    timer = 0;
    const { nodes, more } = text ? await api(`/api/graph/search?${new URLSearchParams({ q: text })}`) : { nodes: atHand() };
    if (turn !== asked) return;
    const option = (node) => el("div", { role: "option", class: "line", onclick: () => (close(), choose(node, input)) }, nodeLine(node));
    const remark = more ? t("There are more. Type more to narrow them.") : text && !nodes.length ? t("Nothing in the graph matches.") : "";
    list.replaceChildren(...nodes.map(option), remark && el("p", { class: "quiet" }, remark));
    current = 0;
    mark();
    open(Boolean(nodes.length || remark));
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(look, 200);
  });
  input.addEventListener("click", look);
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the field would lose the focus first
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter" || (event.key === "Escape" && !list.hidden))) return;
    event.preventDefault();
    if (event.key === "Escape") return close();
    if (timer || list.hidden) {
      clearTimeout(timer);
      await look();
    } else if (step) current = (current + step + options().length) % options().length;
    mark();
    if (step) options()[current]?.scrollIntoView({ block: "nearest" });
    else options()[current]?.click();
  });
}
