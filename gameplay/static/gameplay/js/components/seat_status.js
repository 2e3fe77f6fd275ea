// What is about to happen to the player's seat: new terms to accept, leaving, or removal by the floor.

import { h } from "../dom.js";
import { wholeMinutes } from "../format.js";
import { isInHand, mySeat } from "../selectors.js";
import { changesFrom, listChanges, nextTerms } from "../terms.js";
import { button } from "./buttons.js";

const REMOVED = "The floor has removed you";

/** The button sends the terms that it was drawn with. */
const accept = (look, view, { changeSeat }) =>
  button(look, () => changeSeat("come_back", { shown: nextTerms(view) }), "Accept and play");

/** A title, a detail and buttons for a player who is leaving. */
export function leavingMessage(view, { comeBack }) {
  const { stack } = mySeat(view);
  const when = view.hand?.result ? "before the next hand" : "when this hand ends";
  const chipsGo = view.table.kind === "cash" && stack > 0 && "Your chips then go back to your wallet.";
  if (view.you.removed) {
    const acting = isInHand(view, mySeat(view)) && "The dealer checks or folds for you.";
    const detail = [acting, `You leave ${when}.`, chipsGo, "You cannot sit here again for an hour."];
    return [REMOVED, detail.filter(Boolean).join(" ")];
  }
  const stay = button("plain", comeBack, "Stay after all");
  return [`You leave ${when}`, chipsGo, stack > 0 && stay];
}

/** The same for a watcher who may not sit yet. */
export const removedMessage = ({ removedUntil, now, lobby }) => [
  `${REMOVED} from this table`,
  Number.isFinite(removedUntil) && `You can watch, and can sit here again in ${wholeMinutes(removedUntil - now)}.`,
  h("a.btn.gold", { href: lobby }, "Find another table"),
];

/** Each term that has changed, beside what it was. */
export const termChanges = (changes) =>
  h(
    "ul.term-changes",
    {},
    changes.map(({ label, was, becomes }) => h("li", {}, `${label} `, h("b", {}, becomes), ` (was ${was})`)),
  );

/** A warning for a player whose chips would all go on the next ante. */
function allIn(view) {
  const stack = mySeat(view).stack + (view.you.adding ?? 0);
  return stack > 0 && view.table.ante >= stack && "That ante would put you all-in. ";
}

export function termsDialog({ view }, actions) {
  const changes = view.you?.agreed && changesFrom(view.you.agreed, view);
  if (!changes) return ["New terms", h("p", {}, "There is nothing for you to accept any more.")];
  return [
    "New terms",
    termChanges(changes),
    h("p.note", {}, "They apply from the next hand. You are not dealt in until you accept them. ", allIn(view)),
    accept("big.gold", view, actions),
  ];
}

/** The action panel's message for a player who sits out until they accept. */
export const termsMessage = (view, actions, held, leave) => [
  "The terms have changed",
  [termChanges(changesFrom(view.you.agreed, view)), "You sit out until you accept them. ", allIn(view), held],
  accept("gold", view, actions),
  leave,
];

/** A line under the bar, for as long as the action panel is taken up by a hand or its result. It covers nothing. */
export function seatLine({ view }, actions) {
  return h(
    "div",
    { "aria-live": "polite" },
    view?.you?.seat && view.table.kind !== "tournament" && line(view, actions),
  );
}

function line(view, actions) {
  const me = mySeat(view);
  const strip = (title, detail, offer) => h("p.reminder", {}, h("span", {}, h("b", {}, `${title}. `), detail), offer);
  if (me.status === "leaving") return view.hand?.result && strip(...leavingMessage(view, actions));
  if (!view.you.agreed || !(isInHand(view, me) || view.hand?.result)) return null;
  const review = button("small.gold", actions.comeBack, "Review");
  return strip("New terms to accept", listChanges(changesFrom(view.you.agreed, view)), review);
}
