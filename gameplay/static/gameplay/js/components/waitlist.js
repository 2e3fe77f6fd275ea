// The action panel's message for a spectator who is on the waitlist, or could join it.

import { count, minutes } from "../format.js";
import { myHeldSeat, placeInLine } from "../selectors.js";
import { button } from "./buttons.js";

/** A title, a detail and buttons. */
export function waitlistMessage({ view, now }, { offerChips, changeSeat }) {
  const seat = myHeldSeat(view);
  const leave = (label) => button("plain", () => changeSeat("leave_waitlist"), label);
  if (seat) {
    const time = minutes(view.held[seat].until - now);
    const take = button("gold", () => offerChips(seat), "Take the seat");
    return ["Your seat is ready", `Seat ${seat} is held for ${time}.`, take, leave("Decline")];
  }
  const place = placeInLine(view);
  if (place) {
    const title = `You are ${place === 1 ? "next" : `number ${place}`} on the waitlist`;
    return [title, "You can play elsewhere meanwhile. We will call you.", leave("Leave the waitlist")];
  }
  const waiting = view.waitlist ? `${count(view.waitlist.length, "player")} waiting.` : "Nobody is waiting yet.";
  const join = button("gold", () => changeSeat("join_waitlist"), "Join the waitlist");
  return ["You are watching a full table", waiting, join];
}
