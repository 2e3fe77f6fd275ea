// Values derived from a view, which is the table as the server shows it to this player.

/** The statuses of a tournament that has ended. */
export const ENDED_STATUSES = ["finished", "cancelled"];

export const mySeat = (view) => view.seats?.[view.you?.seat];

export const nameAt = (view, number) => view.seats?.[number]?.name ?? `Seat ${number}`;

export const isRunning = (view) => Boolean(view.hand) && view.hand.street !== "over";

export const isInHand = (view, seat) => isRunning(view) && ["live", "all_in"].includes(seat?.hand);

export const isMyTurn = (view) => Boolean(view?.you?.options) && view.table.status !== "frozen";

export const decisionOf = (view) => view.hand && `${view.hand.number}/${view.hand.turn}`;

/** Takes the page's state. True on the player's turn, until they have answered. */
export const mustAct = ({ view, answered }) => isMyTurn(view) && answered !== decisionOf(view);

export const mustRebuy = (view, now) => view.you?.rebuy_by > now && !mySeat(view).stack;

/** The seats that the viewer may take. Players on the waitlist have first claim to empty ones. */
export function freeSeats(view) {
  const empty = seatNumbers(view).filter((number) => !view.seats?.[number] && !view.held?.[number]);
  if (myHeldSeat(view)) return [myHeldSeat(view), ...empty];
  return empty.length > (view.waitlist?.length ?? 0) ? empty : [];
}

export const myHeldSeat = (view) =>
  seatNumbers(view).find((number) => view.held?.[number] && view.held[number].name === view.viewer);

/** From 1, or 0 for a viewer who is not waiting. */
export const placeInLine = (view) => (view.waitlist?.indexOf(view.viewer) ?? -1) + 1;

export const seatNumbers = (view) => Array.from({ length: view.table.seats }, (_, index) => index + 1);

export const canSit = (view) =>
  !view.you && !view.removed && view.table.status === "open" && view.table.kind === "cash";

/** Says who folded the player's hand. */
export const foldedText = ({ you, hand }) =>
  you.missed?.some((missed) => missed.hand === hand.number && missed.kind === "fold")
    ? "You ran out of time, so the dealer folded for you"
    : "You folded";

/** Discards may be picked while others draw. */
export const canPickDiscards = (view) =>
  view.hand?.street === "draw" && isInHand(view, mySeat(view)) && mySeat(view).drew === undefined;

/** The log's entries in order, each with the street it was made on. */
export function actionsOf(hand) {
  let betting = "first_bet";
  return Object.values(hand.log ?? {}).map((action) => {
    if (action.kind === "draw") betting = "second_bet";
    return { ...action, street: ["draw", "declare"].includes(action.kind) ? action.kind : betting };
  });
}

/** A seat's clock: its turn time, and then its time bank. Absent unless the seat owes a decision. */
export function clockOf(view, number, now) {
  if (!view.hand?.to_act?.includes(number) || !view.hand.turn_ends || view.table.status === "frozen") return null;
  const turn = (view.hand.turn_ends - now) / 1000;
  const bank = view.seats[number].time_bank ?? 0;
  const inBank = turn <= 0 && bank > 0;
  const [left, whole] = inBank ? [bank + turn, bank] : [turn, view.table.turn_seconds];
  const seconds = Math.min(Math.max(left, 0), whole);
  return { inBank, seconds: Math.ceil(seconds), share: seconds / whole };
}
