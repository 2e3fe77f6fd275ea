// Adds and removes a structure's rows.

import { number, readWhole } from "../casino/formats.js";

const ROUND_STEPS = [1, 1.5, 2, 3, 4, 6, 8, 10, 15];
const list = document.getElementById("levels");
const field = (row, name) => row.querySelector(`[name=${name}]`);
const chipsIn = (row, name) => readWhole(field(row, name).value);
const changed = () => list.dispatchEvent(new Event("input", { bubbles: true }));

/** The next round amount that is at least a quarter higher. */
function raised(amount) {
  const unit = 10 ** Math.floor(Math.log10(amount));
  return Math.ceil(unit * ROUND_STEPS.find((step) => step * unit >= 1.25 * amount));
}

document.getElementById("add-level").addEventListener("click", () => {
  const row = list.appendChild(list.lastElementChild.cloneNode(true));
  row.querySelector(".errorlist")?.remove();
  for (const input of row.querySelectorAll("input")) input.removeAttribute("aria-invalid");
  const ante = chipsIn(row, "ante");
  for (const name of ["ante", "min_bet", "big_bet"]) {
    const chips = chipsIn(row, name);
    if (ante && chips) field(row, name).value = number(Math.round((chips * raised(ante)) / ante));
  }
  field(row, "break_seconds").value = "";
  changed();
});

list.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-remove]")) return;
  target.closest("li").remove();
  changed();
});
