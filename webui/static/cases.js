// Changing a case. Nothing that was typed is dropped: not by another person's edit, and not by a reload.
import { api, busy, confirmed, el, reload, t, toast } from "/static/shell.js";

const page = document.getElementById("case")?.dataset;
const address = (path) => `/api/cases/${page.case}${path && `/${path}`}`;
const note = document.querySelector("[data-new-note]");

function onSubmit(form, work) {
  if (!form) return;
  form.onsubmit = (event) => {
    event.preventDefault();
    return busy(event.submitter, () => work(Object.fromEntries(new FormData(form))));
  };
}

/** With a note half written, the page is fetched round it, since it may hold secrets and so is stored nowhere. */
async function refresh(message) {
  if (!note?.text.value) return reload(message);
  const fresh = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const shown = fresh.getElementById("case");
  if (!shown) return;
  shown.querySelector("[data-new-note]").replaceWith(note);
  document.getElementById("case").replaceChildren(...shown.children);
  document.querySelector("main .page-header").replaceWith(fresh.querySelector("main .page-header"));
  page.revision = shown.dataset.revision;
  if (message) toast(message);
}

addEventListener("beforeunload", (event) => note?.text.value.trim() && event.preventDefault());

onSubmit(document.querySelector("[data-new-case]"), async (json) => {
  location.assign(`/cases/${(await api("/api/cases", { json })).id}`);
});

onSubmit(note, async ({ text, happened }) => {
  const added = await api(address("notes"), { json: { text, happened: happened || null } });
  note.reset();
  history.replaceState(null, "", `#note-${added.id}`);
  reload(t("The note is on the timeline."));
});

function showClash(field, { theirs, author }) {
  const label = field.closest(".field");
  const written = [...(field.options ?? [])].find((option) => option.value === theirs)?.text ?? theirs;
  const clash = el("div", { class: "clash" });
  label.replaceWith(clash);
  clash.append(label, el("div", { class: "notice warning", role: "alert" },
    el("b", {}, t("%(name)s saved this while you were typing:", { name: author })),
    el("p", { class: "typed" }, written || "—"),
    el("small", {}, t("Yours is not saved yet. Work theirs into it, and save again."))));
}

function edit(button) {
  const dialog = document.getElementById(button.dataset.edit);
  const form = dialog.querySelector("form");
  const clear = () => form.querySelectorAll(".clash").forEach((clash) => clash.replaceWith(clash.firstChild));
  let { revision } = page;
  let base = JSON.parse(button.dataset.texts);
  clear();
  for (const [name, text] of Object.entries(base)) form.elements[name].value = text;
  dialog.onclose = () => revision !== page.revision && refresh();

  onSubmit(form, async (typed) => {
    const changed = Object.keys(typed).filter((name) => form.elements[name].value !== base[name]);
    const json = { revision: Number(revision), ...Object.fromEntries(changed.map((name) => [name, typed[name]])) };
    try {
      if (changed.length) await api(address(button.dataset.path), { method: "PATCH", json, quiet: true });
    } catch (error) {
      if (error.status !== 409) return toast(error.message, "danger");
      const { conflicts, texts } = error.data;
      [revision, base] = [error.data.revision, { ...base, ...texts }];
      clear();
      for (const [name, text] of Object.entries(base)) {
        const conflict = conflicts.find((one) => one.field === name);
        if (conflict) showClash(form.elements[name], conflict);
        else form.elements[name].value = text;
      }
      return;
    }
    dialog.onclose = null;
    dialog.close();
    await refresh(t("Saved."));
  });
  dialog.showModal();
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-edit], [data-post]");
  if (!button) return;
  const { post, body, done, ask } = button.dataset;
  if (!post) return edit(button);
  if (ask && !(await confirmed(ask, t("Remove from the case")))) return;
  await busy(button, () => api(address(post), { json: JSON.parse(body) }));
  await refresh(done);
});
