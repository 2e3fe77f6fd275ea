// The table itself: a function of the view. Without `controls`, nothing on it can be pressed.

import { h } from "../dom.js";
import { chips, shortChips } from "../format.js";
import { canSit, freeSeats, isRunning, seatNumbers } from "../selectors.js";
import { VARIANTS } from "../variants.js";
import { pile, symbol } from "./graphics.js";
import { shortPotName } from "./result.js";
import { seat } from "./seat.js";

// The spots up the left side, by the table's size. The right side mirrors them, and seat_positions.css places them.
const LEFT_SIDE = {
  3: ["upper"],
  4: ["mid"],
  5: ["lower", "corner"],
  6: ["lower", "upper"],
  7: ["low", "mid", "corner"],
  8: ["low", "mid", "high"],
};

/** `controls` may have `sorted`, `discards`, `toggleDiscard(card)` and `takeSeat(number)`. */
export function felt(view, now, controls = {}) {
  return h(
    "div.table-area",
    {},
    h("div.felt", {}, symbol("wheel", "emblem")),
    middle(view),
    seatNumbers(view).map((number) => {
      const position = { key: number, "data-seat": number, ...spotOf(view, number) };
      const taken = view.seats?.[number];
      if (!taken) return emptySeat(view, number, position, canSit(view) && controls.takeSeat);
      return [
        seat(view, number, now, position, controls),
        taken.bet > 0 && h("div.bet", position, h("span.sr-only", {}, `${taken.name} has bet`), chipAmount(taken.bet)),
        taken.won > 0 && h("div.bet.winnings", { ...position, "aria-hidden": true }, chipAmount(taken.won)),
      ];
    }),
  );
}

/** The viewer is at the bottom, and the others follow clockwise. */
function spotOf(view, number) {
  const size = view.table.seats;
  const steps = (number - (view.you?.seat ?? 1) + size) % size;
  if (steps === 0) return { "data-spot": "bottom" };
  if (steps === size / 2) return { "data-spot": "top" };
  const side = steps < size / 2 ? "left" : "right";
  return { "data-spot": LEFT_SIDE[size][Math.min(steps, size - steps) - 1], "data-side": side };
}

function emptySeat(view, number, position, takeSeat) {
  const free = freeSeats(view).includes(number);
  const sit = { type: "button", "aria-label": `Sit in seat ${number}`, onclick: () => takeSeat(number) };
  return h(
    "div.seat.empty",
    position,
    takeSeat && free
      ? h("button.empty-seat", sit, symbol("plus"), "Sit")
      : h("span.empty-seat", { title: view.held?.[number]?.name }, free ? "Empty" : "Reserved"),
  );
}

const chipAmount = (amount, counted = true) => h("p.chip-amount", {}, pile(amount), counted && shortChips(amount));

function middle(view) {
  const { hand, table } = view;
  const variant = VARIANTS[hand?.game ?? table.game];
  if (!hand) return h("div.middle", {}, h("p.game-name", {}, variant.name));
  const pots = isRunning(view) ? (hand.pots ?? []) : hand.result.pots.map((pot) => pot.amount);
  const total = isRunning(view) ? hand.pot : pots.reduce((sum, pot) => sum + pot, 0);
  return h(
    "div.middle",
    {},
    h("p.total", {}, h("span", {}, "Pot "), h("b", {}, chips(total))),
    hand.capped && h("p.capped", {}, "Capped"),
    pots.length === 1 && isRunning(view) && chipAmount(pots[0], pots[0] !== total),
    pots.length > 1 &&
      h(
        "ul.pots",
        {},
        pots.map((pot, index) => h("li", {}, h("span", {}, `${shortPotName(index)} `), shortChips(pot))),
      ),
  );
}
