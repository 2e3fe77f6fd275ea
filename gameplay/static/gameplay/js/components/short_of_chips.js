// The buy-in dialog of a player whose wallet is not enough: they draw the rest on credit, or ask for it.

import { cents, money } from "../../../casino/formats.js";
import { h } from "../dom.js";
import { chips } from "../format.js";
import { amountField, amountWithin } from "./amount_field.js";
import { button } from "./buttons.js";
import { figures } from "./labeled_values.js";

/** `notes` are about the seat. The dialog's `means` say what the player has, and can get. */
export function shortOfChips({ dialog: { seat, means, amount: text, asking } }, actions, notes, problem) {
  const { wallet, credit, max, whom, value, asked, serves_self: servesSelf } = means;
  const min = Math.max(means.min, wallet + 1);
  const amount = amountWithin(text, min, max);
  const lacking = amount && amount - wallet;
  const canDraw = amount && lacking <= credit;
  const choice = (action, look, label, off) =>
    button(look, () => actions.getChips(action, amount), label, { key: action, disabled: Boolean(off || asking) });
  const worth = amount && money(cents(lacking, value.chip_value));
  return [
    figures({
      "Your wallet": chips(wallet),
      ...(credit ? { "Your credit": chips(credit) } : { Least: chips(min) }),
      Most: chips(max),
    }),
    notes,
    amountField({ label: "Chips", text, min, max, onChange: (typed) => actions.changeDialog({ amount: typed }) }),
    h("p", {}, amount ? `You lack ${chips(lacking)}, worth ${worth}.` : `Choose ${chips(min)} to ${chips(max)}.`),
    problem,
    canDraw && choice("draw", "big.gold", `Draw ${chips(lacking)} on credit and ${seat ? "sit down" : "top up"}`),
    choice(
      "ask",
      canDraw ? "big" : "big.gold",
      `${servesSelf ? "Buy" : `Ask ${whom} for`} ${amount ? chips(lacking) : "chips"}`,
      !amount || asked,
    ),
    h(
      "p.note",
      {},
      asked
        ? "You have already asked for chips. Wait for the answer, or cancel that request."
        : servesSelf
        ? "If you buy, you are asked next how you paid."
        : `If you ask, you are ${seat ? "seated" : "topped up"} as soon as ${whom} agrees.`,
    ),
  ];
}
