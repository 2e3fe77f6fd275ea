// Acting in advance. The choice holds for the player's next turn in this round: a fold at any price, a call at one price.

import { actionsOf, mySeat } from "../selectors.js";

/** What a player who is waiting to bet can choose: for which `turn`, against which `bet`, and at what `price`. */
export function advanceOffer(view) {
  const me = view && mySeat(view);
  if (me?.hand !== "live" || me.status !== "playing" || !view.hand.street.endsWith("_bet")) return null;
  const own = actionsOf(view.hand).filter(({ seat }) => seat === view.you.seat);
  const bet = Math.max(...Object.values(view.seats).map((seat) => seat.bet ?? 0));
  const turn = `${view.hand.number}/${view.hand.street}/${own.length}`;
  return { turn, bet, price: Math.min(bet - (me.bet ?? 0), me.stack) };
}

/** The choice, which is an offer with its `kind`, if it still holds in this view. */
export function validAdvance(advance, view) {
  const offer = advance && view.table.status !== "frozen" && advanceOffer(view);
  return offer && offer.turn === advance.turn && (advance.kind === "fold" || offer.bet === advance.bet)
    ? advance
    : null;
}

/** The move, once the turn has come. It never folds where a check is free, nor pays more than the box said. */
export function advanceMove({ advance, view }) {
  const { call } = view.you.options;
  if (advance.kind === "fold") return { type: call ? "fold" : "call" };
  return call === advance.price ? { type: "call" } : null;
}
