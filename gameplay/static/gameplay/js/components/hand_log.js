// The hands seen since the page was opened, action by action.

import { h } from "../dom.js";
import { chips, STREETS } from "../format.js";
import { actionsOf, nameAt } from "../selectors.js";
import { button, panelHeader } from "./buttons.js";
import { handLink } from "./deal_check.js";
import { potName } from "./result.js";

export const ACTION_TEXT = {
  fold: () => "folds",
  check: () => "checks",
  call: (amount) => `calls ${chips(amount)}`,
  bet: (amount) => `bets ${chips(amount)}`,
  raise: (amount) => `raises to ${chips(amount)}`,
  draw: (amount) => (amount ? `draws ${amount}` : "stands pat"),
  declare: () => "declares",
};
const HALVES = { high: " for high", low: " for low", both: " both ways", uncontested: "" };

export function handLog({ view, hands, logOpen }, { showLog, open }) {
  return [
    logOpen && h("div.scrim", { onclick: () => showLog(false) }),
    h(
      "aside.log",
      { "aria-label": "Hand log", "data-open": logOpen },
      panelHeader(view, h("h2", {}, "Hand log"), "Close the log", () => showLog(false)),
      h(
        "div.scroller",
        { tabindex: 0 },
        h(
          "div",
          {},
          hands.length
            ? hands.map((seen) => loggedHand(seen, open))
            : h("p.note", {}, "Hands appear here as they are played."),
        ),
      ),
    ),
  ];
}

/** Each award, as its seat and what to say of it. */
export function winnings({ pots }) {
  const from = (index) => (pots.length > 1 ? ` (${potName(pots, index).toLowerCase()})` : "");
  return pots.flatMap((pot, index) =>
    pot.awards.map(({ seat, half, amount }) => [seat, `wins ${chips(amount)}${HALVES[half]}${from(index)}`])
  );
}

function loggedHand(view, open) {
  const { number, result } = view.hand;
  const line = (look, seat, text) => h(look, {}, h("bdi", {}, nameAt(view, seat)), ` ${text}`);
  const lines = actionsOf(view.hand).map(({ seat, kind, amount, street }, index, all) => [
    street !== all[index - 1]?.street && h("h4", {}, STREETS[street]),
    line("p", seat, ACTION_TEXT[kind]?.(amount) ?? kind),
  ]);
  return h(
    "section.logged-hand",
    { key: number },
    h("h3", {}, `Hand ${chips(number)}`),
    lines,
    result && [
      h("h4", {}, result.showdown ? "Showdown" : "Result"),
      winnings(result).map(([seat, text]) => line("p.win", seat, text)),
      button("small", () => open({ kind: "result", view }), "Details", { "aria-label": `Details of hand ${number}` }),
      handLink("small", number, "Replay"),
    ],
    !result && view.you?.cards && handLink("small", number, "Dispute"),
  );
}
