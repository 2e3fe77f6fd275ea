// The controls for the player's turn. What is legal comes from the view's `options`.

import { h } from "../dom.js";
import { chips } from "../format.js";
import { decisionOf, mySeat } from "../selectors.js";
import { amountField, amountWithin } from "./amount_field.js";
import { button, twoLines } from "./buttons.js";

const POT_SHARES = { "½ pot": 0.5, "¾ pot": 0.75, Pot: 1 };

const allIn = (view) => (mySeat(view).bet ?? 0) + mySeat(view).stack;

const keyed = (key) => ({ "aria-keyshortcuts": key });

export function decision(state, actions) {
  const { view, answered } = state;
  const controls = { draw: drawing, declare: declaring }[view.hand.street] ?? betting;
  const props = { "aria-label": "Your turn", disabled: answered === decisionOf(view) };
  return h("div.decision", { key: decisionOf(view) }, h("fieldset", props, controls(state, actions)));
}

function betting({ view, amount, folding }, { decide, fold: askToFold, setAmount }) {
  const { call, min_raise: min, max_raise: max, completes } = view.you.options;
  const callLabel = call ? twoLines(call === mySeat(view).stack ? "Call all-in" : "Call", chips(call)) : "Check";
  const foldLabel = folding === decisionOf(view) ? twoLines("Fold?", "Check is free") : "Fold";
  const fold = button("big.red", askToFold, foldLabel, keyed("F"));
  const stay = button("big.green", () => decide({ type: "call" }), callLabel, keyed("C"));
  if (min === undefined) {
    return [view.hand.capped && h("p.hint", {}, "The betting is capped."), h("div.choices", {}, fold, stay)];
  }

  const text = amount ?? String(min);
  const to = amountWithin(text, min, max);
  const verb = completes ? "Complete to" : Object.values(view.seats).some((seat) => seat.bet) ? "Raise to" : "Bet";
  const raiseLabel = twoLines(to === allIn(view) ? "All-in" : verb, to ? chips(to) : `${chips(min)} to ${chips(max)}`);
  const onsubmit = (event) => {
    event.preventDefault();
    if (to) decide({ type: "raise", to });
  };
  return h(
    "form.betting",
    { onsubmit },
    min < max && presets(view, to, setAmount),
    min < max && amountField({ label: "Bet amount", text, min, max, onChange: setAmount, shortcut: "R" }),
    h(
      "div.choices",
      {},
      fold,
      stay,
      button("big.gold", null, raiseLabel, { type: "submit", disabled: !to, ...keyed("R") }),
    ),
  );
}

/** A share of the pot is measured after calling. All-in only sets the amount, so it takes a second tap. */
function presets(view, chosen, setAmount) {
  const { call, min_raise: min, max_raise: max } = view.you.options;
  const sized = (share) => (mySeat(view).bet ?? 0) + call + Math.round(share * (view.hand.pot + call));
  const preset = (look, label, to, disabled) =>
    button(look, () => setAmount(to), label, { "aria-pressed": !disabled && to === chosen, disabled });
  return h(
    "div.presets",
    {},
    preset("small", "Min", min, false),
    Object.entries(POT_SHARES).map(([label, share]) => {
      const to = sized(share);
      return preset("small", label, to, to < min || to > max || to === allIn(view));
    }),
    max === allIn(view) && preset("small.all-in", "All-in", max, false),
  );
}

function drawing({ view, discards }, { decide }) {
  const { max_discards: most, keepers = [] } = view.you.options;
  const kept = view.you.cards.filter((card) => !discards.includes(card));
  const allowed = discards.length <= most || (kept.length === 1 && keepers.includes(kept[0]));
  const fourCardRule = "You may draw four only if the card you keep is an ace or the joker.";
  const offer = `Tap up to ${most} cards to discard${keepers.length ? ", or 4 if you keep an ace or the joker" : ""}.`;
  const label = discards.length ? `Draw ${discards.length}` : "Stand pat";
  const draw = () => decide({ type: "draw", cards: discards });
  return [
    h(
      "p.hint",
      { role: "status", "data-wrong": !allowed },
      allowed ? offer : [!kept.length && "Keep at least one card. ", fourCardRule],
    ),
    h(
      "div.choices",
      {},
      button(discards.length ? "big.gold" : "big.green", draw, label, { disabled: !allowed, ...keyed("D") }),
    ),
  ];
}

function declaring({ view }, { decide }) {
  const { high, low, options } = view.you;
  const labels = { high: ["High", high], low: ["Low", low], both: ["Both", "all or nothing"] };
  const choose = (choice) =>
    button(
      `big.${choice}`,
      () => decide({ type: "declare", choice }),
      twoLines(...labels[choice]),
      keyed(labels[choice][0][0]),
    );
  return [
    h("p.hint", {}, "Declare in secret. Both must win high and low outright, or it wins nothing."),
    h("div.choices.declarations", {}, options.declare.map(choose)),
  ];
}
