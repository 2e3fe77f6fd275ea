// The replayer's controls, and each step in words. Step 0 is the deal, and every other is one move.

import { toolButton } from "../components/buttons.js";
import { cardName } from "../components/graphics.js";
import { ACTION_TEXT } from "../components/hand_log.js";
import { h } from "../dom.js";
import { chips, STREETS } from "../format.js";
import { actionsOf, nameAt } from "../selectors.js";

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };

export function playbackControls(views, step, playing, { show, playPause }) {
  const last = views.length - 1;
  const { street, words } = describeStep(views, step);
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

export function stepList(views, step, show) {
  const steps = views.map((_, index) => describeStep(views, index));
  return steps.map(({ street, words }, index) => [
    street !== steps[index - 1]?.street && h("h3", { key: street }, street),
    h(
      "button",
      { type: "button", key: index, "aria-current": index === step && "step", onclick: () => show(index) },
      words,
    ),
  ]);
}

function describeStep(views, step) {
  const end = views.at(-1);
  if (step === 0) return { street: "The deal", words: `Everyone antes ${chips(end.table.ante)} and gets five cards` };
  const { seat, kind, amount, street } = actionsOf(end.hand)[step - 1];
  const [before, after] = [playerAt(views[step - 1], seat), playerAt(views[step], seat)];
  let text = ACTION_TEXT[kind](amount);
  if (kind === "draw" && amount && before.cards) {
    const thrown = before.cards.filter((code) => !after.cards.includes(code));
    const drawn = after.cards.filter((code) => !before.cards.includes(code));
    text = ["discards", thrown.map(cardText), " and draws", drawn.map(cardText)];
  }
  if (kind === "declare" && after.declaration) text += ` ${after.declaration}`;
  return { street: STREETS[street], words: [h("bdi", {}, nameAt(end, seat)), " ", text] };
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
