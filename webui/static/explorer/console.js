// The console's page. Its address fills the form, and never runs it.
import { api, download, el, number, t } from "/static/shell.js";
import { settings } from "/static/explorer/canvas.js";
import { show, showAs } from "/static/explorer/result.js";

const LONGEST_ADDRESS = 16_000;
const $ = (id) => document.getElementById(id);
const editor = $("cypher");
const savedQuery = (name) => settings.saved.find((query) => query.name === name);
let [saved, typed, form, answered] = [null, new Map(), "", null];

function parameters() {
  if (saved) return saved.parameters;
  const bare = editor.value.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g, "");
  const names = new Set([...bare.matchAll(/\$([\p{L}\p{N}_]+)/gu)].map((found) => found[1]));
  return [...names].map((name) => ({ name, default: "", meaning: "", choices: {} }));
}

/** 12, true and [1, 2] are what they look like. Anything else, such as 0101234, is text. */
function valueOf(text) {
  try {
    const value = JSON.parse(text);
    return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : value;
  } catch {
    return text;
  }
}

function question() {
  const texts = parameters().map(({ name, default: usual }) => [name, typed.get(name) ?? usual]);
  if (saved) return { saved: saved.name, parameters: Object.fromEntries(texts) };
  return { cypher: editor.value, parameters: Object.fromEntries(texts.map(([name, text]) => [name, valueOf(text)])) };
}

function remember() {
  const query = new URLSearchParams(saved ? { saved: saved.name } : editor.value ? { cypher: editor.value } : {});
  for (const { name } of parameters()) if (typed.has(name)) query.set(`p.${name}`, typed.get(name));
  if (form) query.set("as", form);
  const fits = String(query).length <= LONGEST_ADDRESS;
  $("too-long").hidden = fits;
  history.replaceState(null, "", fits && String(query) ? `/console?${query}` : "/console");
}

function fields() {
  const field = ({ name, default: usual, meaning, choices }) => {
    const options = Object.entries(choices).map(([value, words]) => el("option", { value }, words));
    const input = el(options.length ? "select" : "input", { "data-parameter": name, autocomplete: "off", oninput: () => typed.set(name, input.value), onchange: remember }, options);
    input.value = typed.get(name) ?? usual;
    return el("label", { class: "field" }, el("span", {}, meaning, el("code", {}, ` $${name}`)), input);
  };
  $("parameters").replaceChildren(...parameters().map(field));
  $("parameter-hint").hidden = Boolean(saved) || !parameters().length;
}

function load({ cypher = "", saved: name, texts = [] }) {
  [saved, typed, form] = [savedQuery(name), new Map(texts), ""];
  [$("chosen").hidden, editor.hidden] = [!saved, Boolean(saved)];
  if (saved) [$("chosen-title").textContent, $("chosen-finds").textContent] = [saved.title, saved.finds];
  else editor.value = cypher;
  for (const button of document.querySelectorAll("[data-saved]")) button.setAttribute("aria-current", button.dataset.saved === name);
  clear();
  fields();
  remember();
}

function clear() {
  $("result").hidden = true;
  $("told").replaceChildren();
}

function edit() {
  const texts = saved.parameters.map(({ name, default: usual, is_text }) => [name, is_text ? JSON.stringify(typed.get(name) ?? usual) : typed.get(name) ?? usual]);
  load({ cypher: saved.cypher, texts });
}

async function run() {
  if ($("run").disabled) return;
  remember();
  const json = question();
  $("run").disabled = true;
  $("console").setAttribute("aria-busy", true);
  try {
    show(await api("/api/queries", { json, quiet: true }), form);
    answered = json;
  } catch (error) {
    clear();
    $("told").append(el("p", { class: "notice danger", role: "alert" }, error.message));
  } finally {
    $("run").disabled = false;
    $("console").setAttribute("aria-busy", false);
  }
  if (!$("history").hidden) await recall();
}

async function recall() {
  const entry = ({ cypher, saved: name, parameters: given, at, rows }) => {
    const text = (value) => (typeof value === "string" && (name || valueOf(value) === value) ? value : JSON.stringify(value));
    const texts = Object.entries(given).map(([key, value]) => [key, text(value)]);
    const when = new Date(at).toLocaleString("sv-SE", { timeZone: "Asia/Seoul" }).slice(0, 16);
    const outcome = rows === null ? t("Failed") : t("Rows: %(n)s", { n: number(rows) });
    const words = name ? el("b", {}, savedQuery(name)?.title ?? name) : el("code", {}, cypher);
    return el("button", { type: "button", class: "entry", onclick: () => load({ cypher, saved: name, texts }) }, words, el("small", {}, `${when} · ${outcome}`));
  };
  const past = await api("/api/queries");
  $("past").replaceChildren(...past.map(entry), past.length ? "" : el("p", { class: "quiet" }, t("You have run no query yet.")));
}

function insert(text) {
  if (saved) load({ cypher: "" });
  editor.focus();
  // Unlike setRangeText, this can be undone.
  if (!document.execCommand("insertText", false, text)) editor.setRangeText(text, editor.selectionStart, editor.selectionEnd, "end");
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-saved], [data-insert], [data-tab], [data-as], [data-example]");
  const { saved: name, insert: text, tab, as, example } = button?.dataset ?? {};
  if (name) load({ saved: name });
  if (example) load({ cypher: example });
  if (text) insert(text);
  if (as) {
    showAs((form = as));
    remember();
  }
  if (!tab) return;
  for (const other of document.querySelectorAll("[data-tab]")) {
    other.setAttribute("aria-selected", other === button);
    $(other.dataset.tab).hidden = other !== button;
  }
  if (tab === "history") recall();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.target.closest("dialog")) return;
  event.preventDefault();
  run();
});
$("query").addEventListener("submit", (event) => (event.preventDefault(), run()));
$("edit").addEventListener("click", edit);
$("fresh").addEventListener("click", () => (load({}), editor.focus()));
$("export")?.addEventListener("click", () => download("/api/exports/query", { json: answered }));
editor.addEventListener("input", fields);
editor.addEventListener("change", remember);

const asked = new URLSearchParams(location.search);
const texts = [...asked].filter(([name]) => name.startsWith("p.")).map(([name, text]) => [name.slice(2), text]);
load({ cypher: asked.get("cypher") ?? "", saved: asked.get("saved"), texts });
form = asked.get("as") ?? "";
if (saved || editor.value) $("told").append(el("p", { class: "notice info" }, t("This query came with the link. Read it, then press Run.")));
remember();
