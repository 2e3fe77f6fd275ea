// The buy-in dialog of a player whose wallet is not enough: they draw the rest on credit, or ask for it.

import { cents, money } from "../../../casino/formats.js";
import { h } from "../dom.js";
import { chips } from "../format.js";
import { amountField, amountWithin } from "./amount_field.js";
import { button } from "./buttons.js";
import { figures } from "./labeled_values.js";

/** `notes` are about the seat. The dialog's `means` say what the player has, and can get. */
export function shortOfChips({ dialog: { seat, means, amount: text, asking } }, actions, notes, problem) {
  const { wallet, credit, max } = means;
  const min = Math.max(means.min, wallet + 1);
  const amount = amountWithin(text, min, max);
  return [
    figures({
      "Your wallet": chips(wallet),
      ...(credit ? { "Your credit": chips(credit) } : { Least: chips(min) }),
      Most: chips(max),
    }),
    notes,
    amountField({ label: "Chips", text, min, max, onChange: (typed) => actions.changeDialog({ amount: typed }) }),
    !amount && h("p", {}, `Choose ${chips(min)} to ${chips(max)}.`),
    waysToGet(amount && amount - wallet, means, {
      choose: (action) => actions.getChips(action, amount),
      busy: asking,
      problem,
      verb: seat ? "sit down" : "top up",
      outcome: `you are ${seat ? "seated" : "topped up"}`,
    }),
  ];
}

/** `choose` gets "draw" or "ask". */
export function waysToGet(lacking, means, { choose, busy, problem, verb, outcome }) {
  const { credit, whom, value, asked, serves_self: servesSelf } = means;
  const canDraw = lacking && lacking <= credit;
  const choice = (action, look, label, off) =>
    button(look, () => choose(action), label, { key: action, disabled: Boolean(off || busy) });
  return [
    lacking && h("p", {}, `You lack ${chips(lacking)}, worth ${money(cents(lacking, value.chip_value))}.`),
    problem,
    canDraw && choice("draw", "big.gold", `Draw ${chips(lacking)} on credit and ${verb}`),
    choice(
      "ask",
      canDraw ? "big" : "big.gold",
      `${servesSelf ? "Buy" : `Ask ${whom} for`} ${lacking ? chips(lacking) : "chips"}`,
      !lacking || asked,
    ),
    h(
      "p.note",
      {},
      asked
        ? "You have already asked for chips. Wait for the answer, or cancel that request."
        : servesSelf
        ? "If you buy, you are asked next how you paid."
        : `If you ask, ${outcome} as soon as ${whom} agrees.`,
    ),
  ];
}
