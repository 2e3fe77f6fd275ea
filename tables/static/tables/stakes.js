// Shows, in each box that is left empty, the amount that the room will then use.

import { number, readWhole } from "../casino/formats.js";
import { pageData } from "../casino/page_data.js";

const LIMITS = pageData("limits");
const form = document.querySelector("[name=min_buy_in]").form;

/** What is typed in the box, or else `usual`. */
function amount(name, usual) {
  const box = form.elements[name];
  if (usual) box.placeholder = number(usual);
  return readWhole(box.value) || usual;
}

function draw() {
  const { fixed_wagers: fixed, buy_in_bets: [least, most] } = LIMITS[form.elements.limit.value];
  form.elements.min_bet.labels[0].textContent = fixed ? "Small bet" : "Minimum bet";
  const ante = amount("ante", 0);
  const small = amount("min_bet", ante);
  const bet = Math.max(ante, fixed ? amount("big_bet", 2 * small) : small);
  amount("max_buy_in", Math.max(most * bet, amount("min_buy_in", least * bet)));
}

form.addEventListener("input", draw);
draw();
