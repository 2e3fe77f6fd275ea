// What a tournament adds to the table: its status bar, and the action panel's messages.

import { h } from "../dom.js";
import { chips, list, minutes, ordinal } from "../format.js";
import { ENDED_STATUSES, foldedText, isRunning, mustRebuy, mySeat } from "../selectors.js";
import { button } from "./buttons.js";

export const PURCHASES = { register: "Re-enter", rebuy: "Rebuy", "add-on": "Add-on" };

export function tournamentBar({ view, participation, now, lobby }, actions) {
  const tournament = view?.tournament;
  if (!tournament || ENDED_STATUSES.includes(tournament.status)) {
    return h("div.tournament-bar", {}, tournament && `Tournament ${tournament.status}`);
  }
  const timer = tournament.ends && h("span", { role: "timer" }, ` · ${minutes(tournament.ends - now)}`);
  const halt = whyHalted(tournament);
  const note = tournament.hand_for_hand ? "Hand-for-hand" : tournament.final_table && "Final table";
  return h(
    "div.tournament-bar",
    { "data-halted": Boolean(halt) },
    h("p.level", {}, h("b", {}, halt || `Level ${tournament.level}`), timer),
    h("p.next-ante", { "data-spare": Boolean(note) }, nextStakes(tournament)),
    note && h("p.phase", {}, note),
    view.you && tournament.add_on && participation?.offers["add-on"] &&
      button("small.gold", () => actions.offer("add-on"), "Add-on"),
    participation?.remaining > 0 && h("a.field", { href: lobby }, placeSummary(participation)),
  );
}

const nextStakes = ({ next_ante: ante, next_min_bet: small, next_big_bet: big }) =>
  big ? `Next ${chips(small)}/${chips(big)}` : `Next ante ${chips(ante)}`;

function whyHalted(tournament) {
  if (tournament.status === "paused") return "Paused";
  if (tournament.deal) return "Deal proposed";
  return tournament.on_break && (tournament.ends ? "Break" : "Break after this hand");
}

function placeSummary({ state, place, remaining, paid }) {
  const left = state === "playing"
    ? [h("b", {}, ordinal(place)), ` of ${chips(remaining)}`]
    : `${chips(remaining)} left`;
  return [left, paid > 0 && h("span", {}, ` · ${chips(paid)} paid`)];
}

/** How it ended for a player who is out. */
export function finishText({ status, place, won, removed, open }) {
  if (removed) return "The floor has removed you";
  if (status === "cancelled") return "The tournament is canceled";
  if (open) return `You are out, ${ordinal(place)} for now`;
  return `You finished ${ordinal(place)}${won ? ` and won ${chips(won)}` : ""}`;
}

/** A message that takes priority over the hand, as a title, a detail and buttons, or null. */
export function urgentMessage({ view, participation, moving, now, lobby }, actions) {
  const me = mySeat(view);
  if (moving) return ["You are moving to another table", "Your chips go with you."];
  if (mustRebuy(view, now) && !participation?.declined_rebuy) {
    return [
      "You are out of chips",
      `Rebuy within ${minutes(view.you.rebuy_by - now)} to stay in.`,
      participation?.offers.rebuy && button("gold", () => actions.offer("rebuy"), "Rebuy"),
      button("plain", () => actions.act("no-rebuy"), "No, I'm out"),
    ];
  }
  if (me && participation?.deal?.shares.length) {
    const undecided = participation.deal.shares.filter(({ accepted }) => !accepted);
    const see = (look) => button(look, () => actions.open({ kind: "shares" }), "See the deal");
    if (undecided.some(({ yours }) => yours)) {
      return ["A deal is on offer", "It needs everyone's consent.", see("gold")];
    }
    return ["You have accepted the deal", undecided.length > 0 && `Waiting for ${names(undecided)}.`, see("plain")];
  }
  if (me?.status === "sitting_out" && (me.stack > 0 || isRunning(view))) {
    const back = button("gold", () => actions.changeSeat("come_back"), "I'm back");
    return ["You are away", "You still ante, and the dealer checks or folds for you.", back];
  }
  if (view.table.status === "closed") {
    const title = participation?.state === "out" ? finishText(participation) : "This table has closed";
    const over = ENDED_STATUSES.includes(participation?.status);
    return [title, null, h("a.btn.gold", { href: lobby }, over ? "See the results" : "Find a table to watch")];
  }
  return null;
}

/** For whoever has no hand to play. `progress` says who the table is waiting for. */
export function idleMessage({ view, participation }, actions, progress) {
  const doing = isRunning(view) ? progress : betweenHands(view);
  if (view.you) {
    if (mySeat(view).status === "leaving") return ["The floor has removed you", "You leave when this hand ends."];
    if (!isRunning(view)) return [doing];
    return [mySeat(view).hand ? foldedText(view) : "You are in from the next hand", doing];
  }
  if (participation?.state === "waiting") return ["Finding you a seat", doing];
  const toTable = participation?.table && h("a.btn.gold", { href: participation.table }, "Go to your table");
  const again = participation?.offers.register && button("gold", () => actions.offer("register"), PURCHASES.register);
  return [participation?.state === "out" ? finishText(participation) : "You are watching", doing, toTable, again];
}

const names = (players) => list(players.map(({ name }) => name));

function betweenHands({ tournament = {}, seats = {} }) {
  if (tournament.status === "paused") return "The floor has paused the tournament";
  if (tournament.deal) return "The players are considering a deal";
  const broke = Object.values(seats).filter(({ stack, status }) => !stack && status === "playing");
  if (tournament.rebuys && broke.length) return `Waiting for ${names(broke)} to rebuy or leave`;
  if (tournament.on_break) return "Play resumes after the break";
  return tournament.hand_for_hand ? "Hand-for-hand: waiting for the other tables" : "Waiting for the next hand";
}
