// Lights a fact together with its quotation. The links work without any of this.

const evidence = document.querySelector(".evidence");

function light(key) {
  for (const element of evidence.querySelectorAll(".lit")) element.classList.remove("lit");
  for (const element of evidence.querySelectorAll(`[data-keys~="${CSS.escape(key)}"]`)) element.classList.add("lit");
}

evidence.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-keys]");
  if (!chosen || !getSelection().isCollapsed) return;
  const keys = chosen.dataset.keys.split(" ").filter((key) => document.getElementById(key)).sort();
  if (!keys.length) return;
  event.preventDefault();
  // Where spans overlap, each click moves on to the next of them.
  const key = keys[(keys.indexOf(evidence.querySelector(".fact.lit")?.id) + 1) % keys.length];
  const other = chosen.closest("#transcript") ? key : `mark-${key}`;
  light(key);
  history.replaceState(null, "", `#${other}`);
  document.getElementById(other).scrollIntoView({ block: "nearest" });
});

const follow = () => light(location.hash.replace(/^#(mark-)?/, ""));
addEventListener("hashchange", follow);
follow();

// The way back is to the page of the queue that the reader left, even after a verdict has reloaded this one.
const from = new URL(document.referrer || location.href);
from.searchParams.delete("lang");
if (from.origin === location.origin && from.pathname === "/") sessionStorage.setItem("queue", from.href);
const back = document.querySelector(".crumb");
back.href = `${sessionStorage.getItem("queue") ?? back.href}#item-${location.pathname.split("/").at(-1)}`;
