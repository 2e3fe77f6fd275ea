// The replayer's controls, and each step in words.

import { toolButton } from "../components/buttons.js";
import { cardName } from "../components/graphics.js";
import { ACTION_TEXT } from "../components/hand_log.js";
import { h } from "../dom.js";
import { chips, count, list, STREETS } from "../format.js";
import { actionsOf, nameAt } from "../selectors.js";
import { limit } from "../terms.js";

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };

export function playbackControls(steps, step, playing, { show, playPause }) {
  const last = steps.length - 1;
  const { street, words } = steps[step];
  const go = (icon, label, to) => toolButton(icon, label, () => show(to), { "aria-disabled": to === step });
  return [
    h("p.caption", { "aria-live": "polite" }, h("small", {}, `${street} · ${step} of ${last}`), h("span", {}, words)),
    h(
      "div.keys",
      {},
      go("first", "Back to the deal", 0),
      go("back", "Previous step", Math.max(step - 1, 0)),
      h("div.main-key", {}, toggle(playing, playPause)),
      go("forward", "Next step", Math.min(step + 1, last)),
      go("last", "On to the result", last),
    ),
  ];
}

/** It stays the same element, so that it keeps the focus. */
const toggle = (playing, playPause) => ({
  ...toolButton(playing ? "pause" : "play", playing ? "Pause" : "Play", playPause),
  id: "toggle",
});

export function stepList(steps, step, show) {
  return steps.map(({ street, words }, index) => [
    street !== steps[index - 1]?.street && h("h3", { key: street }, street),
    h(
      "button",
      { type: "button", key: index, "aria-current": index === step && "step", onclick: () => show(index) },
      words,
    ),
  ]);
}

/** The deal, each move and reshuffle, and the result. Each has its `view`, its `street` and its `words`. */
export function stepsOf(views, reshuffles) {
  const end = views.at(-1);
  const moves = actionsOf(end.hand).flatMap((action, index) => {
    const [before, after, street] = [views[index], views[index + 1], STREETS[action.street]];
    const move = { view: after, street, words: moveWords(action, before, after) };
    const reshuffle = reshuffles[index];
    return reshuffle ? [{ view: before, street, words: reshuffleWords(reshuffle) }, move] : [move];
  });
  return [
    { view: views[0], street: "The deal", words: dealWords(end.hand.terms) },
    ...moves,
    { view: end, street: end.hand.result.showdown ? "Showdown" : "Result", words: resultWords(end) },
  ];
}

function moveWords({ seat, kind, amount }, viewBefore, viewAfter) {
  const [before, after] = [playerAt(viewBefore, seat), playerAt(viewAfter, seat)];
  let text = ACTION_TEXT[kind](amount);
  if (kind === "draw" && amount && before.cards) {
    const thrown = before.cards.filter((code) => !after.cards.includes(code));
    const drawn = after.cards.filter((code) => !before.cards.includes(code));
    text = ["discards", thrown.map(cardText), " and draws", drawn.map(cardText)];
  }
  if (kind === "declare" && after.declaration) text += ` ${after.declaration}`;
  return [h("bdi", {}, nameAt(viewAfter, seat)), " ", text];
}

function reshuffleWords({ stub, muck }) {
  const shortage = stub ? `The deck is down to ${count(stub, "card")}` : "The deck has run out";
  return `${shortage}, so the ${chips(muck)} thrown away are reshuffled to draw from`;
}

function resultWords({ seats, hand }) {
  const wins = Object.values(seats).filter(({ won }) => won).map(({ name, won }) => `${name} wins ${chips(won)}`);
  return `${hand.result.showdown ? "The hands are shown" : "Everyone else has folded"}. ${list(wins)}`;
}

const playerAt = (view, seat) => (view.you?.seat === seat ? view.you : view.seats[seat]);

const cardText = (code) => [
  " ",
  h(
    "span.card-text",
    { role: "img", "aria-label": cardName(code), "data-suit": code[1] },
    code === "Jk" ? "Joker" : `${code[0].replace("T", "10")}${SUITS[code[1]]}\ufe0e`,
  ),
];

function dealWords(terms) {
  const deal = `Everyone antes ${chips(terms.ante)} and gets five cards`;
  return terms.limit === "no_limit" ? deal : `${limit(terms)}. ${deal}`;
}
