// The coach at a practice table. The server computes the odds.

import { button } from "../gameplay/js/components/buttons.js";
import { h } from "../gameplay/js/dom.js";
import { chips } from "../gameplay/js/format.js";
import { canPickDiscards, isInHand, mySeat } from "../gameplay/js/selectors.js";
import { VARIANTS } from "../gameplay/js/variants.js";

const HIGHS = {
  high_card: "High card",
  pair: "Pair",
  two_pair: "Two pair",
  three_of_a_kind: "3 of a kind",
  straight: "Straight",
  flush: "Flush",
  full_house: "Full house",
  four_of_a_kind: "4 of a kind",
  straight_flush: "Str. flush",
  five_aces: "Five aces",
};

const LAST_BETS = {
  no_limit: "Bet a strong hand, and fold a weak one to a big bet.",
  pot_limit: "Bet a strong hand. Calling a bet of the pot must win one time in three.",
  fixed_limit: "A call is cheap beside the pot, so bluff little and fold only a hopeless hand.",
};

const same = (some, others) => some.length === others.length && some.every((card) => others.includes(card));

export class Coach {
  #page;
  #socket;
  #hand;
  #advice;
  #replies = new Map(); // by discards, and null until answered

  constructor(page, socket) {
    this.#page = page;
    this.#socket = socket;
  }

  panel({ view, discards }) {
    if (!isInHand(view, mySeat(view)) || view.you.declaration) return null;
    const content = canPickDiscards(view) ? this.#drawing(view, discards) : adviceRow(tip(view));
    return h("section.coach", { "aria-label": "Coach" }, content);
  }

  /** Replaces the action panel's messages that suit only a cash table. */
  message({ view, lobby }) {
    if (view.table.status === "closed") {
      const again = button("gold", null, "Practice again", { type: "submit", form: "practice-again" });
      return ["Practice is over", "Its chips had no value.", again, h("a.btn.plain", { href: lobby }, "Find a table")];
    }
    if (mySeat(view)?.status === "leaving") return ["You leave when this hand ends"];
  }

  #drawing(view, discards) {
    const reply = this.#ask(view.hand.number, discards);
    const advice = this.#advice;
    const followed = advice && same(advice.discards, discards);
    const follow = () => this.#page.change({ discards: advice.discards });
    return [
      adviceRow(
        advice?.why,
        advice && button("small", follow, followed ? "Picked" : "Pick for me", { "aria-pressed": followed }),
      ),
      h(
        "dl.chances",
        { "aria-label": "Your chances after this draw", "aria-busy": !reply },
        chance("Low: 8 or better", reply?.low, reply?.draws),
        Object.entries(HIGHS).map(([key, name]) => chance(name, reply?.highs?.[key], reply?.draws)),
      ),
      h("p.sr-only", { role: "status" }, reply?.draws && screenReaderSummary(reply)),
    ];
  }

  /** The reply for these discards if it has come. Each is asked for once, and the page is drawn again when it does. */
  #ask(hand, cards) {
    if (hand !== this.#hand) [this.#hand, this.#advice, this.#replies] = [hand, null, new Map()];
    const [replies, key] = [this.#replies, [...cards].sort().join()];
    if (!replies.has(key)) {
      replies.set(key, null);
      this.#socket.send({ type: "coach", cards }).then((reply) => {
        if (reply.code === "too_fast") return setTimeout(() => replies.delete(key), 1000);
        replies.set(key, reply);
        if (hand === this.#hand) this.#advice ??= reply.advice;
        this.#page.change({});
      });
    }
    return replies.get(key);
  }
}

const adviceRow = (words, control) => h("div.advice", {}, h("p", {}, h("b", {}, "Coach"), " ", words), control);

function chance(name, ways, draws) {
  const exactly = draws && `${chips(ways)} of ${chips(draws)} draws`;
  const props = { "data-possible": ways > 0, "--share": ways ? ways / draws : 0, title: exactly };
  return h("div", props, h("dt", {}, name), h("dd", {}, draws ? percent(ways, draws) : "–"));
}

function screenReaderSummary({ draws, low, highs }) {
  const likeliest = Object.keys(HIGHS).reduce((best, key) => (highs[key] > highs[best] ? key : best));
  return `Low ${percent(low, draws)}. ${HIGHS[likeliest]} ${percent(highs[likeliest], draws)}.`;
}

/** Only the impossible is 0%. */
function percent(ways, draws) {
  const share = (100 * ways) / draws;
  if (ways === 0 || ways === draws) return `${share}%`;
  return `${share < 0.1 ? share.toPrecision(1) : share.toFixed(1)}%`;
}

function tip({ hand, you }) {
  if (hand.street === "first_bet") {
    const stay = you.options?.call ? "Call to stay for the draw, or fold." : "Checking is free, and the draw is next.";
    return `A high pair, or four ranks of 8 or less, is a good start. ${stay}`;
  }
  if (hand.street === "draw") return "Watch the draws: standing pat or taking one card often means strength.";
  if (hand.street === "declare") return "Pick the way your hand is stronger. Players who drew one card often go low.";
  if (you.qualifies) return "You have a real chance at the low half. The lower your top card, the better it is.";
  const way = VARIANTS[hand.game].has_declare
    ? "You may go low, but a low over 9 seldom wins."
    : "With no low, you play for high.";
  return `${way} ${LAST_BETS[hand.terms.limit]}`;
}
