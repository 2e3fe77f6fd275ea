// Cards, chips and icons.

import { h } from "../dom.js";

const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const DENOMINATIONS = [1000, 500, 100, 25, 5, 1];
const TALLEST_PILE = 4;

export const symbol = (name, role = "icon") =>
  h(`svg.${role}`, { "aria-hidden": true }, h("use", { href: `#${name}` }));

export const cardName = (code) => (code === "Jk" ? "joker" : `${RANKS[code[0]] ?? code[0]} of ${SUITS[code[1]]}`);

export function card(code) {
  const [rank, suit] = code;
  const props = { key: code, role: "img", "aria-label": cardName(code) };
  if (code === "Jk") {
    return h("span.card.joker", props, symbol("star", "star"), h("b", {}, "JOKER"), symbol("jester", "pip"));
  }
  return h(
    "span.card",
    { ...props, "data-suit": suit },
    h("b", { "data-wide": rank === "T" }, rank === "T" ? "10" : rank),
    symbol(`suit-${suit}`, "index"),
    symbol(`suit-${suit}`, "pip"),
  );
}

export const faceUpCards = (codes) => h("div.cards.shown", {}, codes.map(card));

export const faceDownCards = (key) =>
  h(
    "div.cards.backs",
    { key, "aria-hidden": true },
    Array.from({ length: 5 }, () => h("span.card.back")),
  );

/** The largest chips that would make up the amount. */
export function pile(amount) {
  const values = [];
  for (let left = amount; left > 0 && values.length < TALLEST_PILE; left -= values.at(-1)) {
    values.push(DENOMINATIONS.find((value) => value <= left));
  }
  return h(
    "span.pile",
    {},
    values.map((value) => symbol("chip", `chip.worth-${value}`)),
  );
}
