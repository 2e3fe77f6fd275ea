// The replayer's controls, and each step in words. Step 0 is the deal, and every other is one move.

import { h } from "../dom.js";
import { actionsOf, nameAt } from "../facts.js";
import { tool } from "../view/buttons.js";
import { DEEDS } from "../view/log.js";
import { cardName } from "../view/pieces.js";
import { STREETS, chips } from "../words.js";

const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };

export function transport(views, step, playing, { show, playPause }) {
  const last = views.length - 1;
  const { street, words } = told(views, step);
  const go = (icon, label, to) => tool(icon, label, () => show(to), { "aria-disabled": to === step });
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
  ...tool(playing ? "pause" : "play", playing ? "Pause" : "Play", playPause),
  id: "toggle",
});

export function stepList(views, step, show) {
  const steps = views.map((_, index) => told(views, index));
  return steps.map(({ street, words }, index) => [
    street !== steps[index - 1]?.street && h("h3", { key: street }, street),
    h("button", { type: "button", key: index, "aria-current": index === step && "step", onclick: () => show(index) }, words),
  ]);
}

function told(views, step) {
  const end = views.at(-1);
  if (step === 0) return { street: "The deal", words: `Everyone antes ${chips(end.table.ante)} and gets five cards` };
  const { seat, kind, amount, street } = actionsOf(end.hand)[step - 1];
  const [before, after] = [holding(views[step - 1], seat), holding(views[step], seat)];
  let deed = DEEDS[kind](amount);
  if (kind === "draw" && amount && before.cards) {
    const thrown = before.cards.filter((code) => !after.cards.includes(code));
    const drawn = after.cards.filter((code) => !before.cards.includes(code));
    deed = ["discards", thrown.map(written), " and draws", drawn.map(written)];
  }
  if (kind === "declare" && after.declaration) deed += ` ${after.declaration}`;
  return { street: STREETS[street], words: [h("bdi", {}, nameAt(end, seat)), " ", deed] };
}

const holding = (view, seat) => (view.you?.seat === seat ? view.you : view.seats[seat]);

const written = (code) => [
  " ",
  h(
    "span.written",
    { role: "img", "aria-label": cardName(code), "data-suit": code[1] },
    code === "Jk" ? "Joker" : `${code[0].replace("T", "10")}${SUITS[code[1]]}\ufe0e`,
  ),
];
