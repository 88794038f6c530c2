// Triage of a queue from the keyboard. templates/triage.html has the markup.

import { api, typing } from "/static/shell.js";

const bar = document.querySelector("[data-triage]");
const rows = [...document.querySelectorAll("[data-item]")];
const [help, noting, assigning] = ["help", "note", "assign"].map((name) => document.getElementById(`triage-${name}`));
let current;
let changed = false;
let sent = Promise.resolve();

function select(row, scroll = true) {
  current?.removeAttribute("aria-current");
  current = row;
  row.setAttribute("aria-current", "true");
  if (!scroll) return;
  row.tabIndex = -1;
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}

/** The address keeps the row, so that Back returns to it. Changes still on their way are sent first. */
async function leave(go) {
  history.replaceState(null, "", `#${current.id}`);
  await sent;
  go();
}

function move(step, turnPage = true) {
  const next = rows[rows.indexOf(current) + step];
  if (next) return select(next);
  const link = document.querySelector(`.pager [rel=${step > 0 ? "next" : "prev"}]`);
  if (!link || !turnPage) return;
  // Rows that no longer pass the filter have made room on this page for some of the next.
  const refilled = step > 0 && changed && /[?&](verdict|assignee)=[^&]/.test(location.search);
  leave(() => (refilled ? location.reload() : location.assign(link.href + (step > 0 ? "" : "#last"))));
}

/** In the order that the keys were pressed. A row shows a change only once the server has it. */
function post(row, part, json) {
  changed = true;
  const posted = sent.then(() => api(`${bar.dataset.triage}/${encodeURIComponent(row.dataset.item)}/${part}`, { json }));
  sent = posted.catch(() => {});
  return posted;
}

async function judge(row, verdict, note = "") {
  await post(row, bar.dataset.judging, { verdict, note });
  const [pill, remark] = ["verdict", "note"].map((part) => row.querySelector(`[data-${part}]`));
  pill.dataset.verdict = verdict;
  pill.className = `pill ${verdict}`;
  pill.textContent = bar.querySelector(`[data-gives=${verdict}] span`).textContent;
  remark.textContent = remark.title = note.trim();
}

async function assign(row, assignee) {
  await post(row, "assignee", { assignee });
  row.querySelector("[data-assignee]").textContent = assignee.trim();
}

const standing = () => current.querySelector("[data-verdict]").dataset.verdict;

const ACTIONS = {
  j: () => move(1),
  k: () => move(-1),
  enter: () => leave(() => location.assign(current.dataset.href)),
  "?": () => help.showModal(),
  n() {
    const { verdict, note } = noting.querySelector("form").elements;
    [verdict.value, note.value] = [standing() || "inconclusive", ""];
    noting.showModal();
  },
  a() {
    const form = assigning.querySelector("form");
    form.elements.assignee.value = current.querySelector("[data-assignee]").textContent || form.dataset.me;
    assigning.showModal();
    form.elements.assignee.select();
  },
};

function act(button) {
  const { key, gives } = button.dataset;
  if (!gives) return ACTIONS[key]();
  if (gives !== standing() || changed) judge(current, gives);
  move(1, false);
}

function submits(dialog, change) {
  const form = dialog?.querySelector("form");
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    try {
      await change(form.elements); // if it fails, what was typed stays
      dialog.close();
    } finally {
      form.ariaBusy = null;
    }
  });
  form?.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
}

if (bar && rows.length) {
  const wanted = location.hash === "#last" ? rows.at(-1) : rows.find((row) => `#${row.id}` === location.hash);
  select(wanted ?? rows[0], Boolean(wanted));
  for (const row of rows) {
    for (const kind of ["click", "focusin"]) row.addEventListener(kind, () => select(row, false));
    row.addEventListener("dblclick", ACTIONS.enter);
  }
  for (const button of bar.querySelectorAll("button")) button.addEventListener("click", () => act(button));
  submits(noting, ({ verdict, note }) => judge(current, verdict.value, note.value));
  submits(assigning, ({ assignee }) => assign(current, assignee.value));
  document.addEventListener("keydown", (event) => {
    if (typing(event) || (event.key === "Enter" && event.target.closest("a, button, summary"))) return;
    // By its place on the keyboard, where Hangul is switched on.
    const key = /^[ -~]$|^Enter$/.test(event.key) ? event.key : event.code.replace("Key", "");
    const button = [...bar.querySelectorAll("button")].find(({ dataset }) => dataset.key === key.toLowerCase());
    if (!button || (event.repeat && button.dataset.gives)) return; // a key held down must not judge a page
    event.preventDefault();
    act(button);
  });
}
