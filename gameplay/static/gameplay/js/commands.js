// Sends the player's commands, shows those that are held up, and says what became of them.

import { chips } from "./format.js";
import { decisionOf, isInHand, mySeat } from "./selectors.js";

const SLOW_MS = 1_500;

const NAMES = {
  fold: () => "Your fold",
  call: (_, { you }) => (you.options.call ? `Your call of ${chips(you.options.call)}` : "Your check"),
  raise: ({ to }) => `Your bet of ${chips(to)}`,
  draw: ({ cards }) => (cards.length ? `Your draw of ${cards.length}` : "Your choice to stand pat"),
  declare: ({ choice }) => `Your declaration of ${choice}`,
  sit: ({ amount }) => `Your buy-in of ${chips(amount)}`,
  top_up: ({ amount }) => `Your top-up of ${chips(amount)}`,
  sit_out: () => "Your request to sit out",
  come_back: () => "Your request to play on",
  leave: () => "Your request to leave",
  join_waitlist: () => "Your request to join the waitlist",
  leave_waitlist: () => "Your request to leave the waitlist",
};
const DEALER_ACTIONS = { fold: "folded", check: "checked", draw: "stood pat", declare: "declared" };

export const outOfTime = (kind) => `You ran out of time, so the dealer ${DEALER_ACTIONS[kind] ?? "acted"} for you.`;

/**
 * Resolves with the reply, the command's `name`, and whether it was `delayed`. Until then a delayed command is among
 * the state's `waiting`, where one that has never left the page can be canceled.
 */
export async function sendWatched(page, sender, command) {
  const { view, connection } = page.state;
  const canceler = new AbortController();
  const name = NAMES[command.type](command, view);
  const entry = { type: command.type, name, sent: connection === "live", cancel: () => canceler.abort() };
  const show = () => page.change({ waiting: [...page.state.waiting, entry] });
  const timer = entry.sent ? setTimeout(show, SLOW_MS) : show();
  const explain = (reason) =>
    page.change({
      waiting: page.state.waiting.map((each) => each.cancel === entry.cancel ? { ...each, reason } : each),
    });
  const reply = await sender.send(command, canceler.signal, explain);
  clearTimeout(timer);
  const { waiting } = page.state;
  const others = waiting.filter(({ cancel }) => cancel !== entry.cancel);
  const delayed = others.length < waiting.length;
  if (delayed) page.change({ waiting: others });
  return { ...reply, name, delayed, sentAtOnce: entry.sent };
}

/** A live connection sends every command that has waited. */
export const withConnection = ({ waiting }, connection) => ({
  connection,
  waiting: connection === "live" ? waiting.map((entry) => ({ ...entry, sent: true })) : waiting,
});

/** What to say of the reply to a move, if anything. `before` is the view that the move answered. */
export function moveOutcome(reply, move, before, view) {
  const { name, code } = reply;
  if (reply.missed) return `${name} came too late. ${outOfTime(reply.missed)}`;
  if (code === "repeated" && madeOtherwise(move, before, view)) {
    return `${name} did not count: that decision had already been made.`;
  }
  if (reply.type === "ok" || code === "repeated") return reply.delayed && `${name} has gone through.`;
  if (code === "stale" && decisionOf(view) !== decisionOf(before)) {
    // With its answer lost, a move that counted is stale too once the hand is gone.
    return reply.sentAtOnce && reply.delayed
      ? `${name} was never confirmed, and that hand is over. Its replay shows what counted.`
      : `${name} came too late: that hand is over.`;
  }
  return refusal(reply);
}

/** Whether the view shows another answer to the decision, as from a second tab. */
function madeOtherwise(move, { hand, you }, view) {
  if (view.hand?.number !== hand.number) return false;
  if (move.type === "declare") return (view.you?.declaration ?? move.choice) !== move.choice;
  const made = view.hand.log?.[hand.turn];
  if (made?.seat !== you.seat) return false;
  const type = { check: "call", bet: "raise" }[made.kind] ?? made.kind;
  return type !== move.type || (move.to ?? move.cards?.length ?? made.amount) !== made.amount;
}

/** The same for a command about the player's seat. */
export function seatOutcome(reply, type, before, view) {
  if (reply.type === "error") return refusal(reply);
  if (!reply.delayed || (type === "leave" && !view.you)) return null; // a lost seat has its own notice
  const dealtInSince = view.hand?.number !== before.hand?.number && isInHand(view, mySeat(view));
  if (dealtInSince && ["leave", "sit_out"].includes(type)) {
    return `${reply.name} came too late for hand ${chips(view.hand.number)}, so you were dealt in and have anted.`;
  }
  return `${reply.name} has gone through.`;
}

export function refusal({ name, code, message, delayed }) {
  if (code === "canceled") return `${name} was canceled, and never sent.`;
  return delayed ? `${name} did not go through. ${message}` : message;
}
