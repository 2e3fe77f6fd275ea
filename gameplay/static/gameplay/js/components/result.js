// Who won each half of each pot, and why.

import { h } from "../dom.js";
import { capitalize, chips, count, list } from "../format.js";
import { nameAt } from "../selectors.js";
import { feeName } from "../terms.js";
import { faceUpCards } from "./graphics.js";

const SIDE_BY_SIDE = 3;

export function potName(pots, index) {
  if (pots.length === 1) return "Pot";
  return index ? `Side pot ${index}` : "Main pot";
}

export const shortPotName = (index) => (index ? `Side ${index}` : "Main");

/** Under the table. Where the pots do not fit side by side, tabs choose one. */
export function liveResult(view, shownPot, showPot) {
  const { pots } = view.hand.result;
  const tab = (_, index) =>
    h(
      "button.btn.small",
      {
        type: "button",
        "aria-label": potName(pots, index),
        "aria-pressed": index === shownPot,
        onclick: () => showPot(index),
      },
      shortPotName(index),
    );
  return h(
    "div.result.live",
    { "data-few": pots.length <= SIDE_BY_SIDE, tabindex: 0, role: "group", "aria-label": "Result" }, // it can scroll
    pots.length > 1 && h("div.tabs", {}, pots.map(tab)),
    h(
      "div.shares",
      {},
      pots.map((_, index) => share(view, index, index === shownPot)),
    ),
    returned(view),
    bounties(view),
  );
}

/** Every pot, and every hand that was shown. */
export function fullResult(view) {
  const shown = Object.values(view.seats).filter((seat) => seat.cards);
  return h(
    "div.result",
    {},
    h(
      "div.shares",
      {},
      view.hand.result.pots.map((_, index) => share(view, index, true)),
    ),
    returned(view),
    bounties(view),
    shown.length > 0 && h("ul.shown-hands", { "aria-label": "Hands shown" }, shown.map(shownHand)),
  );
}

function share(view, index, shown) {
  const { pots } = view.hand.result;
  const { amount, rake, awards, note, failed = [] } = pots[index];
  const failures = failed.length > 0 && `${list(failed.map((seat) => nameAt(view, seat)))} declared both and failed. `;
  return h(
    "section.share",
    { "data-shown": shown },
    h(
      "h3",
      {},
      `${potName(pots, index)} `,
      h("b", {}, chips(amount)),
      rake > 0 && h("span", {}, ` ${feeName(view.hand.terms)} ${chips(rake)}`),
    ),
    awards.map((won) => award(view, won)),
    (failures || note) && h("p.note", {}, failures, note),
  );
}

function award(view, { seat, half, amount, odd_chips: odd, hand, joker }) {
  const why = [hand ? capitalize(hand) : "Uncontested", joker && `joker as ${joker}`, odd && count(odd, "odd chip")];
  return h(
    "p.award",
    {},
    h("span.half", { "data-half": half }, half === "uncontested" ? "Wins" : capitalize(half)),
    h("bdi", {}, nameAt(view, seat)),
    h("b", {}, `+${chips(amount)}`),
    h("span.why", {}, why.filter(Boolean).join(" · ")),
  );
}

const returned = (view) =>
  (view.hand.result.returned ?? []).map(({ seat, amount }) =>
    h("p.note", {}, `Uncalled bet of ${chips(amount)} returned to ${nameAt(view, seat)}.`)
  );

/** A player who may still rebuy has not yet lost theirs. */
const bounties = (view) =>
  (view.hand.result.bounties ?? []).map(({ of, seat, amount }) =>
    h(
      "p.note.bounty-won",
      {},
      `${nameAt(view, seat)} takes ${chips(amount)} for knocking out ${nameAt(view, of)}`,
      view.tournament.rebuys ? ", unless they rebuy." : ".",
    )
  );

const shownHand = ({ name, cards, high, low, declaration }) =>
  h(
    "li",
    {},
    faceUpCards(cards),
    h(
      "p",
      {},
      h("bdi", {}, name),
      declaration && ` declared ${declaration}`,
      h("span.why", {}, `High: ${high}. Low: ${low}`),
    ),
  );
