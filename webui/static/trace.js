// Freeze requests from the ticked accounts of a trace.

import { api, confirmed, download, el, t, toast, withReason } from "/static/shell.js";

const ticks = () => [...document.querySelectorAll("#requests [name=freeze]")];
const state = () => new URLSearchParams(location.search);

const ACTIONS = {
  async print(query, button) {
    const address = await withReason(`/freeze-requests?${query}`, { title: button.textContent });
    if (address) location.assign(address);
  },
  xlsx: (query, button) => download(`/api/exports/freeze-requests?${query}`, { formats: [], title: button.textContent }),
  async record(query, button) {
    if (!(await confirmed(button.dataset.question))) return;
    await api("/api/freezes", { json: { accounts: query.getAll("freeze"), status: "requested" } });
    location.reload();
  },
};

document.addEventListener("click", ({ target }) => {
  // Paging a table returns to that table, and not to the top of the page.
  const link = target.closest("[data-stays] a[href^='?']");
  if (link) link.hash = link.closest("[data-stays]").id;

  const button = target.closest("[data-request]");
  if (!button) return;
  const query = new URLSearchParams(document.getElementById("requests").dataset.trace);
  for (const tick of ticks()) if (tick.checked) query.append("freeze", tick.value);
  if (!query.has("freeze")) return toast(t("Tick at least one account."), "danger");
  ACTIONS[button.dataset.request](query, button);
});

// An account that was left out stays out after a reload, or on the way back from the printed page.
document.addEventListener("change", ({ target }) => {
  if (!target.closest("#requests")) return;
  // An account that may be a victim's is ticked only by itself.
  if (target.id === "every") for (const tick of ticks()) tick.checked = target.checked && tick.defaultChecked;
  const query = state();
  for (const [name, checked] of [["out", false], ["in", true]]) {
    query.delete(name);
    for (const tick of ticks()) if (tick.checked === checked && tick.defaultChecked !== checked) query.append(name, tick.value);
  }
  // The form's own copies, so that tracing again keeps them out too.
  const form = document.querySelector("[name=rule]").form;
  for (const old of form.querySelectorAll("[name=out]")) old.remove();
  form.append(...query.getAll("out").map((value) => el("input", { type: "hidden", name: "out", value })));
  history.replaceState(null, "", `?${query}${location.hash}`);
});

document.addEventListener("htmx:afterSwap", () => {
  const [left, included] = ["out", "in"].map((name) => state().getAll(name));
  for (const tick of ticks()) tick.checked = (tick.defaultChecked || included.includes(tick.value)) && !left.includes(tick.value);
  if (location.hash === "#trace") document.getElementById("trace")?.scrollIntoView();
});
