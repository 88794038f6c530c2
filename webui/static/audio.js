// Plays a call's recording from any turn or fact.

import { send, t, toast, withReason } from "/static/shell.js";

function start() {
  const card = document.querySelector("#recording");
  const audio = card?.querySelector("audio");
  if (!audio) return;
  document.removeEventListener("htmx:afterSettle", start);
  const form = card.querySelector("form");
  const address = `/api/calls/${card.dataset.call}`;
  let reasoned = null; // kept while a password is asked for
  let wanted = 0;

  function permitted(yes) {
    [audio.hidden, form.hidden] = [!yes, yes];
    if (yes) audio.src = `${address}/audio`;
  }

  async function play(second) {
    wanted = second;
    if (audio.hidden) {
      reasoned ??= await withReason(`${address}/recording`, { title: t("Listen") });
      if (!reasoned) return;
      try {
        await send(reasoned, { body: new URLSearchParams(new FormData(form)) });
      } catch (error) {
        if (error.status !== 423) reasoned = null;
        form.password.hidden = error.status !== 423;
        return form.password.focus();
      }
      reasoned = null;
      form.reset();
      permitted(true);
    }
    audio.currentTime = wanted;
    await audio.play().catch(() => {}); // a pause cuts it short, and a failure is an `error` event
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    play(wanted);
  });
  audio.addEventListener("error", () => {
    permitted(false);
    toast(t("The recording stopped. Press Listen to open it again."), "danger");
  });

  for (const timed of document.querySelectorAll("[data-second]")) {
    const button = card.querySelector("template").content.firstElementChild.cloneNode(true);
    button.addEventListener("click", () => play(Number(timed.dataset.second)));
    (timed.querySelector(".speaker, .title") ?? timed).append(button);
  }

  const turns = [...document.querySelectorAll("#transcript [data-second]")];
  audio.addEventListener("timeupdate", () => {
    const now = turns.findLast((turn) => Number(turn.dataset.second) <= audio.currentTime + 0.05);
    for (const turn of turns) turn.classList.toggle("playing", turn === now);
  });
  permitted("permitted" in card.dataset);
}

document.addEventListener("htmx:afterSettle", start);
start();
