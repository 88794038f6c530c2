// A page's margin can show only what the styles hold.
document.documentElement.style.setProperty("--case", `"${CSS.escape(document.body.dataset.footer)}"`);

document.getElementById("print").addEventListener("click", () => print());

// The case's button asks for the print dialog. Going back or reloading does not.
addEventListener("load", () => {
  if (location.hash !== "#print") return;
  history.replaceState(null, "", location.pathname + location.search);
  print();
});
