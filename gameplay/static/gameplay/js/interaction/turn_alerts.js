// Alerts the player to their turn, or to an offer that will expire, by sound, vibration and the tab's title.

import { decisionOf, mustAct, mustRebuy, myHeldSeat } from "../selectors.js";
import { announce } from "./screen_reader.js";
import { playAlert } from "./sound.js";

const HURRY_SECONDS = 5;

/** What waits for the player's answer, other than a turn. */
function pendingOffer({ view, participation, now }) {
  if (!view) return null;
  if (myHeldSeat(view)) return "Take your seat";
  if (mustRebuy(view, now)) return "Rebuy to stay in";
  return participation?.deal?.shares.some(({ yours, accepted }) => yours && !accepted) ? "A deal is on offer" : null;
}

/** Returns a function to call with every state. It alerts when a turn begins, and again when its time runs low. */
export function turnAlerts(page) {
  let alertedTurn, alertedOffer, title, timer;

  function hurry() {
    playAlert("hurry", page.state.preferences);
    announce(`${HURRY_SECONDS} seconds left of your turn.`);
  }

  return (state) => {
    const { view, now, name, roomName, otherTables } = state;
    const owed = mustAct(state) && !state.advance && decisionOf(view);
    if (owed !== alertedTurn) {
      alertedTurn = owed;
      clearTimeout(timer);
      if (owed) playAlert("turn", state.preferences);
      const untilHurry = owed && view.hand.turn_ends - now - HURRY_SECONDS * 1000;
      if (untilHurry > 0) timer = setTimeout(hurry, untilHurry);
    }
    const offer = pendingOffer(state);
    if (offer && offer !== alertedOffer) {
      playAlert("turn", state.preferences);
      announce(`${offer}.`);
    }
    alertedOffer = offer;
    const elsewhere = otherTables.find(({ turn }) => turn);
    const reason = owed ? "Your turn" : (offer ?? (elsewhere && `Your turn at ${elsewhere.name}`));
    const wanted = [reason, view?.table.name ?? name, roomName].filter(Boolean).join(" · ");
    if (wanted !== title) document.title = title = wanted;
  };
}
