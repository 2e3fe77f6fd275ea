// The list of players to tick: its count, its search, and the confirmation's words.

import { number } from "../casino/formats.js";

const form = document.getElementById("batch");
const boxes = [...form.querySelectorAll("[name=player_ids]")];
const button = form.querySelector("[data-confirm]");
const all = document.getElementById("tick-all");
const ticked = () => boxes.filter((box) => box.checked);
const shown = () => boxes.filter((box) => !box.closest("li").hidden);

function draw() {
  const { length } = ticked();
  const players = `${number(length)} player${length === 1 ? "" : "s"}`;
  const onCredit = form.elements.tender.value === "credit";
  button.textContent = `Issue to ${players}`;
  button.disabled = !length;
  const credit = form.elements.past_limit?.checked ? "on credit, whatever their limits" : "on credit";
  button.dataset.confirm = `Issue {amount} each to ${players}, ${onCredit ? credit : "paid by {tender}"}?`;
  all.checked = shown().every((box) => box.checked);
  document.getElementById("past-limit")?.toggleAttribute("hidden", !onCredit);
}

form.addEventListener("input", ({ target }) => {
  if (target === all) shown().forEach((box) => (box.checked = all.checked));
  if (target.type === "search") {
    const typed = target.value.trim().toLowerCase();
    for (const box of boxes) box.closest("li").hidden = !box.closest("li").textContent.toLowerCase().includes(typed);
  }
  draw();
});
form.querySelector("[type=search]").addEventListener(
  "keydown",
  (event) => event.key === "Enter" && event.preventDefault(),
);

// One field for them all: a request can have only a thousand.
form.addEventListener(
  "formdata",
  ({ formData }) => formData.set("player_ids", ticked().map((box) => box.value).join(" ")),
);
draw();

document.getElementById("who")?.addEventListener("change", ({ target }) => target.form.submit());
