// The buttons that accept, reject and undo links.
import { api, busy, t } from "/static/shell.js";

const dialog = document.getElementById("decision-dialog");

function effect({ decision, member }) {
  if (member) return t("Every link that holds it in this ring is rejected. You can undo each.");
  if (decision === "accepted") return t("Both ends go into one ring, whatever their scores.");
  if (decision === "rejected") return t("This link no longer counts. Its ends may still meet through others.");
  return t("The link is left to its strength again.");
}

/** Asks for a note and sends the decision. `done` is given the links as they then are. */
export function askToDecide(title, asked, done) {
  const form = dialog.querySelector("form");
  form.reset();
  dialog.querySelector("h2").textContent = title;
  dialog.querySelector("#decision-effect").textContent = effect(asked);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const decided = await busy(event.submitter, () => api("/api/links/decisions", { json: { ...asked, note: form.note.value } }));
    dialog.close();
    await done(decided);
  };
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-decide]");
  if (!button) return;
  const { decide, link, member } = button.dataset;
  askToDecide(button.textContent, { links: link ? [link] : [], member: member || null, decision: decide || null }, (decided) => {
    // The ring may have come apart, or merged. Its links then show what became of it.
    const ring = document.getElementById("picture")?.dataset.ring;
    const apart = ring && decided.length && decided.every((one) => one.ring_a !== ring && one.ring_b !== ring);
    if (apart) location.assign(`/links?member=${encodeURIComponent(member || decided[0].a)}`);
    else location.reload();
  });
});
