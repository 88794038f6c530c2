// Sending files and forms to the import API. Each answer is a job, whose page shows its progress.
import { api, confirmed, csrf, el, language, number, t, toast } from "/static/shell.js";

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const follow = (job) => location.assign(`/import/jobs/${job.id}`);

/** [name, file] for all that lies under a dropped entry. */
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((ok, fail) => entry.file(ok, fail))]];
  const reader = entry.createReader();
  const found = [];
  // A folder comes a hundred entries at a time.
  for (let some; (some = await new Promise((ok, fail) => reader.readEntries(ok, fail))).length; ) {
    found.push(...(await Promise.all(some.map(filesIn))));
  }
  return found.flat();
}

function upload(files) {
  const [idle, busy] = [$("#drop-idle"), $("#drop-busy")];
  if (!busy.hidden) return;
  if (!files.length) return toast(t("There are no files in that."), "danger");
  if (files.reduce((sum, [, file]) => sum + file.size, 0) > $("#drop").dataset.largest) {
    return toast(t("That is more than 4 GB. Send it in parts."), "danger");
  }
  const body = new FormData();
  for (const [name, file] of files.sort(([a], [b]) => (a > b) - (a < b))) body.append("files", file, name);
  const request = new XMLHttpRequest(); // fetch tells nothing of an upload's progress
  const stay = (event) => event.preventDefault();
  request.open("POST", "/api/imports");
  request.responseType = "json";
  request.setRequestHeader("X-CSRF-Token", csrf);
  request.setRequestHeader("Accept-Language", language);
  request.upload.onprogress = ({ loaded, total }) => ($("progress", busy).value = loaded / total);
  let cancelled = false;
  $("button", busy).onclick = () => ((cancelled = true), request.abort());
  request.onloadend = () => {
    removeEventListener("beforeunload", stay);
    [idle.hidden, busy.hidden] = [false, true];
    if (request.status === 202) follow(request.response);
    else if (!cancelled) toast(request.response?.detail ?? t("The upload was cut short. Nothing was imported."), "danger");
  };
  $("h2", busy).textContent = t("Sending files: %(n)s", { n: number(files.length) });
  $("progress", busy).value = 0;
  [idle.hidden, busy.hidden] = [true, false];
  addEventListener("beforeunload", stay);
  request.send(body);
}

const zone = $("#drop");
// The whole page takes a drop. Left to itself, the browser would open a file that missed the box.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  zone?.classList.add("over");
});
document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || zone?.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  if (!zone) return toast(t("To import files, drop them on the first import page."));
  zone.classList.remove("over");
  const dropped = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : [[file.name, file]];
  });
  const found = await Promise.all(dropped).catch(() => toast(t("That folder cannot be read. Put it in a zip."), "danger"));
  if (found) upload(found.flat());
});
zone?.addEventListener("change", ({ target }) => {
  upload([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
  target.value = "";
});

const mapping = $("#mapping");
function showKind() {
  for (const part of $$("[data-kind]", mapping)) part.hidden = part.dataset.kind !== mapping.elements.kind.value;
}
if (mapping) showKind(), mapping.addEventListener("change", showKind);

function answers(form) {
  const given = { ...Object.fromEntries(new FormData(form)), ...JSON.parse(form.dataset.given ?? "{}") };
  if (form !== mapping) return given;
  const columns = {};
  for (const { value, dataset } of $$("select[data-column]:not([hidden])", form)) {
    if (value) (columns[value] ??= []).push(dataset.column);
  }
  return { ...given, columns, bank: (given.kind === "statement" && given.bank) || null };
}

function showFaults(form, error) {
  for (const old of $$(".field .fault", form)) old.remove();
  for (const field of $$("[aria-invalid]", form)) field.removeAttribute("aria-invalid");
  for (const [name, cause] of Object.entries(error?.data?.fields ?? {})) {
    form.elements[name].setAttribute("aria-invalid", "true");
    form.elements[name].after(el("small", { class: "fault" }, cause));
  }
  $("[aria-invalid]", form)?.focus();
  const summary = $("[data-fault]", form);
  if (summary) [summary.textContent, summary.hidden] = [error?.message ?? "", !error];
  else if (error) toast(error.message, "danger");
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.dataset.job) return;
  event.preventDefault();
  const buttons = $$("button", form);
  for (const button of buttons) button.disabled = true;
  try {
    const job = await api(form.dataset.job, { json: answers(form), quiet: true });
    showFaults(form, null);
    if (!submitter?.dataset.again) return follow(job);
    for (const name of ["time", "amount", "to_bank", "to_account", "holder"]) form.elements[name].value = "";
    form.elements.date.focus();
    toast(t("Saved. Type in the next payment."));
  } catch (error) {
    showFaults(form, error);
  } finally {
    for (const button of buttons) button.disabled = false;
  }
});

document.addEventListener("click", async ({ target }) => {
  const { delete: url, then, question } = target.closest("[data-delete]")?.dataset ?? {};
  if (!url || (question && !(await confirmed(question)))) return;
  await api(url, { method: "DELETE" });
  location.assign(then);
});
