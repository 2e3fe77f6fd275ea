// Announces the hand to a screen reader as it is played.

import { cardName } from "../components/graphics.js";
import { ACTION_TEXT, winnings } from "../components/hand_log.js";
import { ownOrder } from "../components/seat.js";
import { chips, list, STREETS } from "../format.js";
import { actionsOf, decisionOf, mustAct, mySeat, nameAt } from "../selectors.js";

const LINES_KEPT = 12;
const region = document.getElementById("narrator");

export function announce(...sentences) {
  const textContent = sentences.flat(Infinity).filter(Boolean).join(" ");
  if (textContent) region.append(Object.assign(document.createElement("p"), { textContent }));
  if (region.childElementCount > LINES_KEPT) region.firstChild.remove();
}

/** Announces what has happened between two states. */
export function announceChanges(before, state) {
  const { view } = state;
  if (!view.hand) return;
  const known = before.view?.hand?.number === view.hand.number ? before.view : null;
  const announced = actionsOf((known ?? view).hand).length;
  announce(
    !known && `Hand ${chips(view.hand.number)}.`,
    actionsOf(view.hand)
      .slice(announced)
      .map(({ seat, kind, amount }) => `${nameAt(view, seat)} ${ACTION_TEXT[kind]?.(amount) ?? kind}.`),
    String(view.you?.cards) !== String(known?.you?.cards) && ownHand(state),
    view.hand.street !== known?.hand.street && (view.hand.result ? result(view) : `${STREETS[view.hand.street]}.`),
    before.advance && !state.advance && "Your advance action is off.",
    mustAct(state) && !state.advance && (!known || decisionOf(view) !== decisionOf(known)) && turn(view),
  );
}

/** Announces the player's cards, the pot and every stack. */
export function announceSummary(state) {
  const { view } = state;
  if (!view?.hand) return announce("No hand is being played.");
  const describeSeat = ({ name, stack, bet, hand }) =>
    `${name} has ${chips(stack)}${hand === "folded" ? " and has folded" : bet ? ` and has bet ${chips(bet)}` : ""}.`;
  announce(
    ownHand(state),
    `Pot ${chips(view.hand.pot)}.`,
    Object.values(view.seats).map(describeSeat),
    mustAct(state) && turn(view),
  );
}

function ownHand({ view: { you }, preferences }) {
  if (!you?.cards) return null;
  return `Your cards: ${
    list(ownOrder(you.cards, preferences.sorted).map(cardName))
  }. High: ${you.high}. Low: ${you.low}.`;
}

function turn(view) {
  const { call, max_discards: most } = view.you.options;
  if (view.hand.street === "draw") return `Your turn. Discard up to ${most} cards, or stand pat.`;
  if (view.hand.street === "declare") return "Your turn. Declare high, low or both.";
  const price = call ? `${chips(call)} to call` : "You can check";
  return `Your turn. ${price}. Pot ${chips(view.hand.pot)}. You have ${chips(mySeat(view).stack)}.`;
}

function result(view) {
  const shown = Object.values(view.seats).filter((seat) => seat.cards);
  return [
    shown.map(({ name, high, low, declaration }) =>
      `${name} ${declaration ? `declared ${declaration} and ` : ""}shows ${high}, and ${low} for low.`
    ),
    winnings(view.hand.result).map(([seat, text]) => `${nameAt(view, seat)} ${text}.`),
  ];
}
