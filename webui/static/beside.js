// Brings a shared passage's counterpart level with it.

const sides = [...document.querySelectorAll(".beside .turns")];

function show(passage, from) {
  for (const element of document.querySelectorAll("[data-passage]")) element.classList.toggle("lit", element.dataset.passage === passage);
  const below = (side) => side.querySelector(".lit").getBoundingClientRect().top - side.getBoundingClientRect().top;
  if (!document.querySelector(".beside .lit")) return;
  const level = from ? below(from) : 60;
  for (const side of sides) side.scrollTop += below(side) - level;
}

for (const side of sides) {
  side.addEventListener("click", ({ target }) => {
    const { passage } = target.dataset;
    if (!passage || !getSelection().isCollapsed) return;
    show(passage, side);
    history.replaceState(null, "", `#passage-${passage}`);
  });
}
show(location.hash.replace("#passage-", ""));
