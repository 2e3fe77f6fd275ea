// What a tournament adds to the table: the strip under the bar, and what the dock says.

import { h } from "../dom.js";
import { OVER, isRunning, mySeat, owesRebuy } from "../facts.js";
import { chips, list, minutes, ordinal } from "../words.js";
import { button } from "./buttons.js";

export const PURCHASES = { register: "Re-enter", rebuy: "Rebuy", "add-on": "Add-on" };

export function strip({ view, standing, now, lobby }, actions) {
  const event = view?.tournament;
  if (!event || OVER.includes(event.status)) return h("div.strip", {}, event && `Tournament ${event.status}`);
  const timer = event.ends && h("span", { role: "timer" }, ` · ${minutes(event.ends - now)}`);
  const halt = whyHalted(event);
  const note = event.hand_for_hand ? "Hand-for-hand" : event.final_table && "Final table";
  return h(
    "div.strip",
    { "data-halted": Boolean(halt) },
    h("p.level", {}, h("b", {}, halt || `Level ${event.level}`), timer),
    h("p.coming", { "data-spare": Boolean(note) }, `Next ante ${chips(event.next_ante)}`),
    note && h("p.phase", {}, note),
    view.you && event.add_on && standing?.offers["add-on"] && button("small.gold", () => actions.offer("add-on"), "Add-on"),
    standing?.remaining > 0 && h("a.field", { href: lobby }, field(standing)),
  );
}

function whyHalted(event) {
  if (event.status === "paused") return "Paused";
  if (event.deal) return "Deal proposed";
  return event.on_break && (event.ends ? "Break" : "Break after this hand");
}

function field({ state, place, remaining, paid }) {
  const left = state === "playing" ? [h("b", {}, ordinal(place)), ` of ${chips(remaining)}`] : `${chips(remaining)} left`;
  return [left, paid > 0 && h("span", {}, ` · ${chips(paid)} paid`)];
}

/** How it ended for a player who is out. */
export function verdict({ status, place, won, removed, open }) {
  if (removed) return "The floor has removed you";
  if (status === "cancelled") return "The tournament is cancelled";
  if (open) return `You are out, ${ordinal(place)} for now`;
  return `You finished ${ordinal(place)}${won ? ` and won ${chips(won)}` : ""}`;
}

/** What matters more than the hand: a title, a detail and buttons, if anything. */
export function urgentMessage({ view, standing, moving, now, lobby }, actions) {
  const me = mySeat(view);
  if (moving) return ["You are moving to another table", "Your chips go with you."];
  if (owesRebuy(view, now)) {
    return [
      "You are out of chips",
      `Rebuy within ${minutes(view.you.rebuy_by - now)} to stay in.`,
      standing?.offers.rebuy && button("gold", () => actions.offer("rebuy"), "Rebuy"),
      button("plain", () => actions.act("no-rebuy"), "No, I'm out"),
    ];
  }
  if (me && standing?.deal?.shares.length) {
    const undecided = standing.deal.shares.filter(({ accepted }) => !accepted);
    const see = (look) => button(look, () => actions.open({ kind: "shares" }), "See the deal");
    if (undecided.some(({ yours }) => yours)) return ["A deal is on offer", "It needs everyone's consent.", see("gold")];
    return ["You have accepted the deal", undecided.length > 0 && `Waiting for ${names(undecided)}.`, see("plain")];
  }
  if (me?.status === "sitting_out" && (me.stack > 0 || isRunning(view))) {
    const back = button("gold", () => actions.changeSeat("come_back"), "I'm back");
    return ["You are away", "You still ante, and the dealer checks or folds for you.", back];
  }
  if (view.table.status === "closed") {
    const title = standing?.state === "out" ? verdict(standing) : "This table has closed";
    const over = OVER.includes(standing?.status);
    return [title, null, h("a.btn.gold", { href: lobby }, over ? "See the results" : "Find a table to watch")];
  }
  return null;
}

/** For whoever has no hand to play. `progress` says who the table is waiting for. */
export function idleMessage({ view, standing }, actions, progress) {
  const doing = isRunning(view) ? progress : betweenHands(view);
  if (view.you) {
    if (mySeat(view).status === "leaving") return ["The floor has removed you", "You leave when this hand ends."];
    if (!isRunning(view)) return [doing];
    return [mySeat(view).hand ? "You folded" : "You are in from the next hand", doing];
  }
  if (standing?.state === "waiting") return ["Finding you a seat", doing];
  const toTable = standing?.table && h("a.btn.gold", { href: standing.table }, "Go to your table");
  const again = standing?.offers.register && button("gold", () => actions.offer("register"), PURCHASES.register);
  return [standing?.state === "out" ? verdict(standing) : "You are watching", doing, toTable, again];
}

const names = (players) => list(players.map(({ name }) => name));

function betweenHands({ tournament: event = {}, seats = {} }) {
  if (event.status === "paused") return "The floor has paused the tournament";
  if (event.deal) return "The players are considering a deal";
  const broke = Object.values(seats).filter(({ stack, status }) => !stack && status === "playing");
  if (event.rebuys && broke.length) return `Waiting for ${names(broke)} to rebuy or leave`;
  if (event.on_break) return "Play resumes after the break";
  return event.hand_for_hand ? "Hand-for-hand: waiting for the other tables" : "Waiting for the next hand";
}
