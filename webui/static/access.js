// Sends each form that has data-api="METHOD /path" as JSON, so that a refusal leaves what was typed in place.

import { api, reload, t, toast } from "/static/shell.js";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  const [method, path] = form.dataset.api.split(" ");
  const { again, ...json } = Object.fromEntries(new FormData(form));
  if (again !== json.password) return toast(t("The two passwords differ."), "danger");
  const answer = await api(path, { method, json });
  if (!answer?.token) return reload(t("Done."));

  const shown = document.getElementById("new-token");
  shown.querySelector("pre").textContent = shown.querySelector("[data-copy]").dataset.copy = answer.token;
  shown.addEventListener("close", () => reload());
  form.closest("dialog").close();
  shown.showModal();
});
