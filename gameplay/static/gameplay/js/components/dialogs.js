// The one modal dialog, and what it can hold.

import { h } from "../dom.js";
import { capitalize, chips, minutes } from "../format.js";
import { isInHand, isRunning, myHeldSeat, mySeat } from "../selectors.js";
import { changesFrom, currentTerms, drop, feeInBrief, feeName, listTerms, nextTerms } from "../terms.js";
import { LIMITS, VARIANTS } from "../variants.js";
import { amountField, amountWithin } from "./amount_field.js";
import { button, panelHeader, twoLines } from "./buttons.js";
import { dealDialog, handLink } from "./deal_check.js";
import { figures } from "./labeled_values.js";
import { optionsDialog } from "./options.js";
import { fullResult } from "./result.js";
import { leavingMessage, termChanges, termsDialog } from "./seat_status.js";
import { shortOfChips } from "./short_of_chips.js";
import { waitingCommands } from "./waiting_commands.js";
import { TOURNAMENT_DIALOGS } from "./tournament_dialogs.js";

const CONTENTS = {
  ...TOURNAMENT_DIALOGS,
  chips: buyIn,
  seat: seatMenu,
  terms: termsDialog,
  rules,
  result,
  deal: dealDialog,
  options: optionsDialog,
};

export function dialog(state, actions) {
  const [title, ...content] = state.dialog ? CONTENTS[state.dialog.kind](state, actions) : [];
  const heading = h("h2", { id: "dialog-title" }, title);
  const onclick = ({ target, currentTarget }) => target === currentTarget && actions.close();
  const onclose = ({ target }) => target.open || actions.close();
  return h(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose, onclick },
    title && h("div.sheet", {}, panelHeader(state.view, heading, "Close", actions.close), content),
  );
}

function buyIn(state, actions) {
  const { changeDialog, buyChips, offerMore } = actions;
  const { view, now, dialog: { seat, quote, means, amount: text, asking, error, shown } } = state;
  const title = seat ? `Buy in at seat ${seat}` : "Top up";
  const problem = error && h("p.problem", { role: "alert" }, error);
  if (!quote) return [title, problem || h("p.note", {}, "Checking your wallet…")];

  const { wallet, min, max } = quote;
  const allowance = (means ?? quote).allowance ?? Infinity;
  const hold = view.held?.[myHeldSeat(view)];
  const notes = [
    seat && h("p.note", {}, listTerms(shown ?? nextTerms(view))),
    allowance < view.table.max_buy_in && h("p.note", {}, ownLimit(allowance)),
    hold && h("p.note", {}, `Your seat is held for ${minutes(hold.until - now)}.`),
    seat &&
    min > view.table.min_buy_in &&
    h("p.note", {}, "You left a short while ago, so you bring back at least the stack you left with."),
    !seat && isRunning(view) && mySeat(view).hand && h("p.note", {}, "Chips added now play from the next hand."),
  ];
  if (means) return [title, shortOfChips(state, actions, notes, problem)];
  if (max < min) {
    const reason = allowance < min ? ownLimit(allowance) : whyNoChips(view);
    const why = asking ? h("p.note", {}, "Checking your wallet…") : problem || h("p", {}, reason);
    return [title, figures({ "Your wallet": chips(wallet), ...(seat && { Least: chips(min) }) }), why];
  }
  const amount = amountWithin(text, min, max);
  const onsubmit = (event) => {
    event.preventDefault();
    buyChips(seat, amount);
  };
  const label = amount ? `${seat ? "Sit down with" : "Add"} ${chips(amount)}` : `Choose ${chips(min)} to ${chips(max)}`;
  const hasRoom = wallet < Math.min(view.table.max_buy_in - (mySeat(view)?.stack ?? 0), allowance);
  return [
    title,
    figures({ "Your wallet": chips(wallet), Least: chips(min), Most: chips(max) }),
    notes,
    h(
      "form",
      { onsubmit },
      amountField({ label: "Chips", text, min, max, onChange: (typed) => changeDialog({ amount: typed }) }),
      problem,
      waitingCommands(state),
      button("big.gold", null, label, { type: "submit", disabled: !amount || Boolean(asking) }),
      hasRoom && button("plain", offerMore, "Get more chips", { disabled: Boolean(asking) }),
    ),
  ];
}

const ownLimit = (allowance) => `Your own buy-in limit leaves you ${chips(allowance)} for now.`;

const whyNoChips = ({ table }) =>
  `You already have the most that this table allows you to buy: ${chips(table.max_buy_in)}.`;

function seatMenu({ view }, actions) {
  const { offerChips, changeSeat, comeBack } = actions;
  const me = mySeat(view);
  if (me.status === "leaving") {
    const [title, detail, stay] = leavingMessage(view, actions);
    return ["Your seat", h("p", {}, `${title}. `, detail), stay];
  }
  const cash = view.table.kind === "cash";
  const leaving = isInHand(view, me)
    ? "The dealer checks or folds for you, and you leave when this hand ends."
    : cash
    ? "Your chips go back to your wallet."
    : "Practice chips stay behind.";
  return [
    "Your seat",
    cash && button("option", () => offerChips(), twoLines("Top up", "Add chips from your wallet.")),
    me.status === "sitting_out"
      ? button("option", comeBack, twoLines("Come back", "Be dealt in from the next hand."))
      : button(
        "option",
        () => changeSeat("sit_out"),
        twoLines("Sit out", "Keep your seat for a while, from the next hand."),
      ),
    button("option.warning", () => changeSeat("leave"), twoLines("Leave table", leaving)),
  ];
}

function rules({ view }) {
  const table = { ...view.table, ...currentTerms(view) };
  const changes = changesFrom(table, view);
  const variant = VARIANTS[table.game];
  return [
    variant.name,
    figures({
      Ante: chips(table.ante),
      [table.big_bet ? "Small bet" : "Minimum bet"]: chips(table.min_bet),
      ...(table.big_bet && { "Big bet": chips(table.big_bet) }),
      ...(table.kind === "cash" && {
        [feeName(table)]: capitalize(feeInBrief(table)),
        "Buy-in": `${chips(table.min_buy_in)} to ${chips(table.max_buy_in)}`,
      }),
      "Turn time": `${table.turn_seconds} s`,
      "Time bank": `${table.time_bank_seconds} s`,
    }),
    changes.length > 0 && h("section.next-terms", {}, h("h3", {}, "From the next hand"), termChanges(changes)),
    h(
      "a.btn.gold",
      { href: changes.length ? `../../rules/${table.game}/` : "rules/", target: "_blank" },
      "See the rules with cards",
    ),
    h(
      "ul.rules",
      {},
      [
        "Five-card draw: ante, bet, draw, and bet again. Draw up to three cards, or four if you keep an ace or the joker.",
        LIMITS[table.limit].description,
        variant.description,
        "For low, aces are low and straights and flushes do not count, so 5-4-3-2-A is best.",
        "For high, the joker completes a straight or a flush, or else is an ace. For low, it is the lowest rank you lack.",
        table.rake_basis_points > 0 && "A hand that ends before the draw is not raked.",
        table.drops.length > 0 && `The house takes a drop: ${drop(table)}.`,
      ].map((rule) => rule && h("li", {}, rule)),
    ),
  ];
}

function result({ dialog: { view } }) {
  const { number } = view.hand;
  return [`Hand ${chips(number)}`, fullResult(view), handLink("plain", number, "Replay this hand")];
}
