document.getElementById("print").addEventListener("click", () => print());

// The agency, the case and the signer are the same in every bank's letter.
document.addEventListener("input", ({ target }) => {
  for (const twin of document.querySelectorAll(`[data-blank="${target.dataset.blank}"]`)) {
    if (twin !== target) twin.textContent = target.textContent;
  }
});
