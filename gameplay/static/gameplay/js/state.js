// The page's state, and how a new view changes it.

import { outOfTime } from "./commands.js";
import { validAdvance } from "./interaction/advance_action.js";
import { canPickDiscards, decisionOf, ENDED_STATUSES, myHeldSeat } from "./selectors.js";

const HANDS_KEPT = 20;
const CLOCK_ERROR_MS = 1_000;

export const initialState = {
  view: null,
  connection: "connecting",
  latency: null, // in milliseconds
  hands: [], // the last view of each hand seen, oldest first
  checks: [], // the verdict on each deal, oldest first
  checkRead: 0, // the hand whose verdict was last opened
  amount: null, // the bet as typed
  discards: [],
  answered: null, // the decision whose answer has been sent
  folding: null, // the decision at which the player was asked to confirm a fold
  advance: null, // the action chosen in advance for the next turn
  ignoringTaps: false, // the controls have only just changed
  otherTables: [],
  timePlayed: null, // the time played and its result
  shownPot: 0,
  logOpen: false,
  participation: null, // in a tournament, as last heard
  dialog: null,
  notices: {}, // by topic
  waiting: [], // the commands that are unsent, or slow to be answered
  removedUntil: 0, // by the floor, which keeps the viewer from sitting
};

export function withView(state, view) {
  const before = state.view ?? {};
  const sameHand = view.hand?.number === before.hand?.number;
  const seatChanged = Boolean(view.you) !== Boolean(before.you) || lostHold(state.view, view);
  return {
    ...state,
    view,
    hands: remember(state.hands, view),
    amount: decisionOf(view) === decisionOf(before) ? state.amount : null,
    discards: sameHand && canPickDiscards(view) ? state.discards : [],
    advance: validAdvance(state.advance, view),
    shownPot: sameHand ? state.shownPot : 0,
    dialog: seatChanged && state.dialog?.aboutSeat ? null : state.dialog,
  };
}

/** The hold on the viewer's seat, if it has ended without their sitting down. */
const lostHold = (before, view) => before?.held && !view.you && !myHeldSeat(view) && before.held[myHeldSeat(before)];

/** A notice about something that happened to the player without their action, or null. */
export function noticeFor(state, view, now) {
  const before = state.view;
  const lapsed = lostHold(before, view)?.until <= now + CLOCK_ERROR_MS;
  if (lapsed) return "Your seat was not taken in time, so it was let go.";
  const dealOver = before?.tournament?.deal && view.tournament && !view.tournament.deal;
  if (dealOver && !ENDED_STATUSES.includes(view.tournament.status)) return "There is no deal. Play goes on.";
  return null;
}

/** A notice that the dealer has just acted for the player, or null. */
export function missedTurnNotice(before, view) {
  const [known, missed] = [before?.you?.missed?.at(-1), view.you?.missed?.at(-1)];
  return before?.you && missed && (missed.hand !== known?.hand || missed.turn !== known.turn)
    ? outOfTime(missed.kind)
    : null;
}

/** A hand keeps the players who were dealt in, even once they have left. */
function remember(hands, view) {
  if (!view.hand) return hands;
  const known = hands.find(({ hand }) => hand.number === view.hand.number);
  const dealtIn = Object.fromEntries(Object.entries(view.seats ?? {}).filter(([, seat]) => seat.hand));
  const record = { ...view, seats: { ...known?.seats, ...dealtIn } };
  return [...hands.filter((other) => other !== known), record].slice(-HANDS_KEPT);
}
