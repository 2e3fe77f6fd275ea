// The panel under the table: the name of the player's hand, then their turn, the result or what they are waiting for.

import { h } from "../dom.js";
import { chips, count, minutes, STREETS } from "../format.js";
import {
  canPickDiscards,
  canSit,
  foldedText,
  freeSeats,
  isInHand,
  isRunning,
  myHeldSeat,
  mySeat,
  nameAt,
} from "../selectors.js";
import { VARIANTS } from "../variants.js";
import { advanceBoxes } from "./advance_action.js";
import { button } from "./buttons.js";
import { decision } from "./turn_controls.js";
import { liveResult } from "./result.js";
import { leavingMessage, removedMessage, termsMessage } from "./seat_status.js";
import { idleMessage, urgentMessage } from "./tournament.js";
import { waitlistMessage } from "./waitlist.js";

const PLAYERS_NEEDED = 3;

export function actionPanel(state, actions) {
  return h(
    "section.action-panel",
    {
      id: "action-panel",
      tabindex: -1,
      "aria-label": "Your hand and actions",
      "data-ignoring-taps": state.ignoringTaps,
    },
    state.view && [handName(state.view), state.coach?.panel(state), body(state, actions), advanceBoxes(state, actions)],
  );
}

function handName(view) {
  const { high, low, qualifies } = view.you ?? {};
  if (!high) return null;
  const qualifier = VARIANTS[view.hand?.game]?.low_qualifier && (qualifies ? "qualifies" : "does not qualify");
  return h(
    "p.hand-name",
    {},
    h("span", {}, h("i.high", {}, "High:"), ` ${high}.`),
    " ",
    h(
      "span",
      {},
      h("i.low", {}, "Low:"),
      ` ${low}`,
      qualifier && h("small", { "data-good": qualifies }, ` (${qualifier})`),
    ),
  );
}

function body(state, actions) {
  const { view } = state;
  if (view.table.status === "frozen") {
    return message("This table is frozen", "Play has stopped until the floor has checked it.");
  }
  if (view.you?.options) return decision(state, actions);
  const urgent = state.inTournament ? urgentMessage(state, actions) : state.coach?.message(state);
  if (urgent) return message(...urgent);
  if (view.table.status === "closed") {
    return message(
      "This table is closed",
      "Every stack has gone back to its wallet.",
      h("a.btn.gold", { href: state.lobby }, "Find another table"),
    );
  }
  if (view.removed && !view.hand?.result) return message(...removedMessage(state));
  if (view.table.paused && !view.hand && !view.you?.agreed) {
    const leave = view.you && button("plain", () => actions.changeSeat("leave"), "Leave table");
    return message("The floor has paused this table", "Every seat and stack is kept until it resumes.", leave);
  }
  const mustWait = canSit(view) && view.table.kind === "cash" && !freeSeats(view).length;
  if (myHeldSeat(view) || (mustWait && !view.hand?.result)) return message(...waitlistMessage(state, actions));
  if (view.hand?.result) return liveResult(state.hands.at(-1), state.shownPot, actions.showPot);
  if (state.inTournament && !(isInHand(view, mySeat(view)) && mySeat(view).status === "playing")) {
    return message(...idleMessage(state, actions, progress(view)));
  }
  return view.you ? seated(state, actions) : watching(view, actions);
}

const message = (title, detail, ...buttons) =>
  h(
    "div.message",
    {},
    h("h2", {}, title),
    detail && h("div.detail", {}, detail),
    buttons.some(Boolean) && h("div.row", {}, buttons),
  );

function watching(view, { offerChips }) {
  const [free] = freeSeats(view);
  const sit = canSit(view) && free && button("gold", () => offerChips(free), "Take a seat");
  return message(free ? "You are watching" : "You are watching a full table", progress(view), sit);
}

function seated({ view, now }, actions) {
  const { offerChips, changeSeat } = actions;
  const me = mySeat(view);
  const { adding, stands_at: standsAt, declaration } = view.you;
  const held = standsAt && `Your seat is held for ${minutes(standsAt - now)}.`;
  const leave = button("plain", () => changeSeat("leave"), "Leave table");
  const comeBack = me.status === "sitting_out" && button("gold", actions.comeBack, "Come back");
  const added = adding > 0 && `${chips(adding)} more chips play from the next hand.`;

  if (me.status === "leaving") return message(...leavingMessage(view, actions));
  if (isInHand(view, me)) {
    if (declaration) {
      return message(`You declared ${declaration}`, `It stays secret until the showdown. ${progress(view)}`);
    }
    const advice = canPickDiscards(view) && "You can pick your discards now.";
    const sittingOut = comeBack && "You sit out from the next hand.";
    return message(progress(view), advice || sittingOut || added || STREETS[view.hand.street], comeBack);
  }
  if (!me.stack && !adding) {
    return message(
      "You are out of chips",
      held,
      button("gold", () => offerChips(), "Top up"),
      leave,
    );
  }
  if (view.you.agreed) return message(...termsMessage(view, actions, held, leave));
  if (comeBack) return message("You are sitting out", held, comeBack, leave);
  if (!isRunning(view)) {
    const isShort = playersReady(view) < PLAYERS_NEEDED;
    const canCall = view.table.kind === "cash" && isShort && freeSeats(view).length > 0;
    const call = canCall && button("plain", actions.callForPlayers, "Call for players");
    return message(progress(view), isShort && "A hand needs three players.", call);
  }
  return message(me.hand ? foldedText(view) : "You are in from the next hand", added || progress(view));
}

const playersReady = (view) =>
  Object.values(view.seats ?? {}).filter((seat) => seat.status === "playing" && seat.stack).length;

function progress(view) {
  if (isRunning(view)) {
    const waiting = view.hand.to_act ?? [];
    return `Waiting for ${waiting.length === 1 ? nameAt(view, waiting[0]) : count(waiting.length, "player")}`;
  }
  const ready = playersReady(view);
  return ready < PLAYERS_NEEDED ? `Waiting for ${count(PLAYERS_NEEDED - ready, "more player")}` : "Shuffling";
}
