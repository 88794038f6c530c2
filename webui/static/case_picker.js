// Choosing a case from any page, and the "Add to a case" buttons.
import { api, busy, el, t, toast } from "/static/shell.js";

document.head.append(el("link", { rel: "stylesheet", href: "/static/case_picker.css" }));

/** Resolves to the case chosen or newly opened, or to null. Cases that hold `item` already are links. */
export async function chooseCase({ kind = "", item = "" } = {}) {
  let chosen = null;
  let asked = 0;
  const choose = (one) => {
    chosen = one;
    dialog.close();
  };
  const row = (one) => {
    const name = el("span", {}, el("b", {}, one.title), el("small", {}, [one.number, one.officer].filter(Boolean).join(" · ")));
    return el("li", {}, one.holds
      ? el("a", { href: `/cases/${one.id}` }, name, el("span", { class: "pill good" }, t("Already in it")))
      : el("button", { type: "button", onclick: () => choose(one) }, name));
  };
  async function fill() {
    const turn = ++asked;
    const { cases, total } = await api(`/api/cases?${new URLSearchParams({ q: input.value, ...(kind && { kind, item }) })}`);
    if (turn !== asked) return;
    list.replaceChildren(...cases.map(row));
    hint.textContent = total > cases.length ? t("%(n)s more cases: type to narrow the list.", { n: total - cases.length })
      : total ? "" : t("No case to choose. Type a title to open a new one.");
  }
  async function open(event) {
    event.preventDefault();
    choose(await busy(event.submitter, () => api("/api/cases", { json: { title: input.value } })));
  }
  let timer;
  const label = t("Find a case, or name a new one");
  const input = el("input", {
    type: "search", required: true, maxlength: 200, autofocus: true, placeholder: label, "aria-label": label,
    oninput: () => (clearTimeout(timer), (timer = setTimeout(fill, 250))),
  });
  const [list, hint] = [el("ul"), el("p", { class: "quiet" })];
  const dialog = el("dialog", { class: "dialog case-picker", "aria-label": t("Add to a case") },
    el("header", {}, el("h2", {}, t("Add to a case"))),
    el("div", {}, el("form", { class: "form", onsubmit: open }, input, list, hint,
      el("div", { class: "actions" },
        el("button", { type: "button", class: "button", "data-close": true }, t("Cancel")),
        el("button", { class: "button primary" }, t("New case"))))));
  await fill();
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  return chosen;
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-add-to-case]");
  if (!button) return;
  const { addToCase: kind, item } = button.dataset;
  const chosen = await chooseCase({ kind, item });
  if (!chosen) return;
  await api(`/api/cases/${chosen.id}/items`, { json: { kind, items: [item] } });
  if (kind === "ring") return location.assign(`/cases/${chosen.id}`);
  toast(el("a", { href: `/cases/${chosen.id}`, class: "case-toast" }, t("Added to “%(title)s”.", chosen)));
});

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-make-case]");
  if (!button) return;
  button.disabled = true;
  try {
    const made = await api("/api/cases", { json: { ring: button.dataset.makeCase } });
    addEventListener("pageshow", () => (button.disabled = false));
    location.assign(`/cases/${made.id}`);
  } catch (error) {
    button.disabled = false;
    throw error;
  }
});
