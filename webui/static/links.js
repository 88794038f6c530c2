// The buttons that accept, reject and undo links.
import { api, t } from "/static/shell.js";

const dialog = document.getElementById("decision-dialog");

function effect({ decide, member }) {
  if (member) return t("Every link that holds it in this ring is rejected. You can undo each.");
  if (decide === "accepted") return t("Both ends go into one ring, whatever their scores.");
  if (decide === "rejected") return t("This link no longer counts. Its ends may still meet through others.");
  return t("The link is left to its strength again.");
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-decide]");
  if (!button) return;
  const { decide, link, member } = button.dataset;
  const form = dialog.querySelector("form");
  form.reset();
  dialog.querySelector("h2").textContent = button.textContent;
  dialog.querySelector("#decision-effect").textContent = effect(button.dataset);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const json = { links: link ? [link] : [], member: member || null, decision: decide || null, note: form.note.value };
    const decided = await api("/api/links/decisions", { json });
    // The ring may have come apart, or merged. Its links then show what became of it.
    const ring = document.getElementById("picture")?.dataset.ring;
    const apart = ring && decided.length && decided.every((one) => one.ring_a !== ring && one.ring_b !== ring);
    if (apart) location.assign(`/links?member=${encodeURIComponent(member || decided[0].a)}`);
    else location.reload();
  };
  dialog.showModal();
});
