// What every page's script may import, and what the shell's data- attributes do.

const $ = (selector) => document.querySelector(selector);
export const language = document.documentElement.lang;
export const csrf = $("meta[name=csrf]").content;

/** The message in the reader's language. It must be written out in double quotes, for the tests to find. */
export function t(message, values = {}) {
  const known = Object.hasOwn(window.MESSAGES ?? {}, message);
  return (known ? window.MESSAGES[message] : message).replace(/%\((\w+)\)s|%%/g, (_, name) => (name ? values[name] : "%"));
}

export const number = (value) => (value == null ? "—" : value.toLocaleString("en-US"));
export function won(amount) {
  if (amount == null) return "—";
  const [sign, digits] = [amount < 0 ? "−" : "", number(Math.abs(Math.round(amount)))];
  return language === "ko" ? `${sign}${digits}원` : `${sign}₩${digits}`;
}
export const colour = (token) => getComputedStyle(document.documentElement).getPropertyValue(`--${token}`).trim();

/** An element whose children are nodes or text, never markup. `onclick` and its like take functions. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export function toast(message, tone = "") {
  const shelf = $(".toasts");
  const shown = el("div", { class: `toast ${tone}`, onclick: () => shown.remove() }, message);
  shelf.append(shown);
  shelf.togglePopover?.(false); // shown afresh, so that it lies above any open dialog
  shelf.togglePopover?.(true);
  setTimeout(() => shown.remove(), tone === "danger" ? 9000 : 4000);
}

/** Shows the message once the page is back. */
export function reload(message = "") {
  if (message) document.cookie = `ringtrace_toast=${encodeURIComponent(message)}; max-age=20; path=/; samesite=strict`;
  location.reload();
}

function failure(status, body) {
  let data = {};
  try {
    data = JSON.parse(body);
  } catch {} // a proxy's error is no JSON
  // Not a redirect, which would lose whatever has been typed.
  const ended = status === 401 && t("Your session has ended. Log in again in another tab, then reload this one.");
  const message = ended || (typeof data.detail === "string" ? data.detail : t("That could not be done"));
  return Object.assign(new Error(message), { status, data });
}

/** fetch with the CSRF token. Throws an Error with `status` and `data`, after a toast unless `quiet`. */
export async function send(url, { json, quiet, ...options } = {}) {
  const headers = { "X-CSRF-Token": csrf, "X-Requested-With": "fetch", "Accept-Language": language, ...options.headers };
  if (json !== undefined) [options.body, headers["Content-Type"]] = [JSON.stringify(json), "application/json"];
  let error;
  try {
    const response = await fetch(url, { method: options.body ? "POST" : "GET", ...options, headers });
    if (response.ok) return response;
    error = failure(response.status, await response.text());
  } catch (cause) {
    if (cause.name === "AbortError") throw cause;
    error = new Error(t("The server cannot be reached."));
  }
  if (!quiet) toast(error.message, "danger");
  throw Object.assign(error, { shown: !quiet });
}

export async function api(url, options) {
  const response = await send(url, options);
  return response.status === 204 ? null : response.json();
}

export async function busy(button, work) {
  button.disabled = true;
  try {
    return await work();
  } finally {
    button.disabled = false;
  }
}

/** Resolves to the form's data, or to null if the dialog is closed. */
function answer(dialog) {
  const form = dialog.querySelector("form");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue ? new FormData(form) : null), { once: true });
  });
}

export async function confirmed(question, label = t("Continue")) {
  $("#confirm-question").textContent = question;
  $("#confirm-dialog [value=yes]").textContent = label;
  return (await answer($("#confirm-dialog"))) !== null;
}

/** Asks why, and in which of `formats`. Resolves to `url` with the answers added, or to null. */
export async function withReason(url, { formats = [], title = t("Export") } = {}) {
  const choice = (format, place) =>
    el("label", {}, el("input", { type: "radio", name: "format", value: format, checked: !place }), format.toUpperCase());
  $("#reason-dialog h2").textContent = title;
  $("#reason-formats").hidden = formats.length < 2;
  $("#reason-formats .segmented").replaceChildren(...formats.map(choice));
  const given = await answer($("#reason-dialog"));
  if (!given) return null;
  const address = new URL(url, location.href);
  for (const [name, value] of given) address.searchParams.set(name, value);
  return address.href;
}

/** Asks why, then saves the file. Other options, such as `json`, go to `send`. */
export async function download(url, { formats = ["xlsx", "csv", "json"], title, ...options } = {}) {
  const address = await withReason(url, { formats, title });
  if (!address) return;
  toast(t("Preparing the file…"));
  const response = await send(address, options);
  const name = /filename\*=UTF-8''([^;]+)/.exec(response.headers.get("Content-Disposition"))?.[1] ?? "";
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: decodeURIComponent(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Whether a key is meant for a field or a dialog, and so is no shortcut. */
export function typing(event) {
  const field = "input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], dialog";
  return event.isComposing || event.ctrlKey || event.metaKey || event.altKey || !!event.target.closest?.(field);
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
  if (event.key !== "/" || typing(event) || !$("#search")) return;
  event.preventDefault();
  $("#search").select();
  $("#search").focus();
});

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  // A script may have put more state into the address since the page was made.
  const switcher = target.closest(".languages a");
  if (switcher) {
    const address = new URL(location.href);
    address.searchParams.set("lang", switcher.lang);
    if (address.href !== location.href) switcher.href = address.href;
  }
  const button = target.closest("[data-open], [data-close], [data-export], [data-reason], [data-print], [data-copy]");
  const { open, close, export: file, reason, formats, title, print, copy } = button?.dataset ?? {};
  if (open) document.getElementById(open).showModal();
  if (close !== undefined) button.closest("dialog").close("");
  if (print !== undefined) window.print();
  if (file) await download(file, { formats: formats?.split(" ").filter(Boolean), title });
  if (reason) {
    const address = await withReason(reason, { title });
    if (address) location.assign(address);
  }
  if (copy) {
    if (!navigator.clipboard) return toast(t("Select the text and copy it by hand."));
    await navigator.clipboard.writeText(copy);
    toast(t("Copied."));
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("select, [type=checkbox], [type=radio]") && target.form?.matches("[data-submit-on-change]")) target.form.requestSubmit();
});

const agreed = new WeakSet();
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.confirm || agreed.delete(form)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!(await confirmed(form.dataset.confirm, event.submitter?.textContent.trim() || undefined))) return;
  agreed.add(form);
  form.requestSubmit(event.submitter);
}, true);

// Blank filters stay out of the address.
document.addEventListener("formdata", ({ target, formData }) => {
  if (target.getAttribute("method") !== "get") return;
  for (const name of new Set(formData.keys())) if (!formData.getAll(name).some(Boolean)) formData.delete(name);
}, true);

document.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRF-Token"] = csrf));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => toast(failure(xhr.status, xhr.responseText).message, "danger"));
document.addEventListener("htmx:sendError", () => toast(t("The server cannot be reached."), "danger"));
addEventListener("unhandledrejection", (event) => event.reason?.shown && event.preventDefault());

const left = /(?:^|; )ringtrace_toast=([^;]+)/.exec(document.cookie);
if (left) {
  document.cookie = "ringtrace_toast=; max-age=0; path=/";
  toast(decodeURIComponent(left[1]));
}
