// Animates cards and chips. The new state is drawn at once, and the animations only show how it came about.

import { pile } from "../components/graphics.js";
import { h, render } from "../dom.js";
import { actionsOf } from "../selectors.js";

const FLIGHT = { duration: 340, easing: "cubic-bezier(.2, .7, .3, 1)", fill: "backwards" };
const DEAL_MS = 520; // between the first card dealt and the last
const CARD_MS = 60;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const find = (selector) => document.querySelector(selector);
const plateOf = (seat) => find(`.seat[data-seat="${seat}"] .plate`);
const betOf = (seat) => find(`.bet:not(.winnings)[data-seat="${seat}"] .chip-amount`);
const cardsOf = (seat) => [...document.querySelectorAll(`.seat[data-seat="${seat}"] > .cards > *`)];

function center(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Calls `draw`, and animates the difference between the two views. */
export function withAnimation(before, view, draw) {
  if (reducedMotion.matches || document.hidden || !before || !view.hand) return draw();
  const bets = Object.entries(before.seats ?? {})
    .filter(([seat]) => betOf(seat))
    .map(([seat, { bet }]) => ({ seat, bet, from: center(betOf(seat)) }));
  const held = new Set(cardsOf(view.you?.seat));
  draw();
  const pot = center(find(".middle"));
  if (view.hand.number !== before.hand?.number) return deal(view, pot);
  for (const { seat, bet, from } of bets) if (!betOf(seat)) flyOut(pile(bet), from, pot);
  for (const { seat, kind, amount } of actionsOf(view.hand).slice(actionsOf(before.hand).length)) {
    if (!plateOf(seat)) continue;
    const plate = center(plateOf(seat));
    if (kind === "fold") muck(5, plate, pot);
    else if (kind === "draw" && amount) {
      const drawn = seat === view.you?.seat
        ? cardsOf(seat).filter((card) => !held.has(card))
        : cardsOf(seat).slice(-amount);
      muck(amount, plate, pot);
      drawn.forEach((card, index) => flyIn(card, pot, FLIGHT.duration / 2 + index * CARD_MS));
    } else if (amount && betOf(seat)) flyIn(betOf(seat), plate);
    else if (amount) flyOut(pile(amount), plate, pot);
  }
}

function deal(view, pot) {
  const dealtIn = Object.keys(view.seats).filter((seat) => view.seats[seat].hand).map(Number);
  const order = [
    ...dealtIn.filter((seat) => seat > view.hand.button),
    ...dealtIn.filter((seat) => seat <= view.hand.button),
  ];
  order.forEach((seat, index) => {
    flyOut(pile(view.table.ante), center(plateOf(seat)), pot);
    cardsOf(seat).forEach((card, round) => flyIn(card, pot, ((round + index / order.length) * DEAL_MS) / 5));
  });
}

function muck(count, from, to) {
  for (let index = 0; index < count; index++) flyOut(h("span.card.back"), from, to, (index * CARD_MS) / 2);
}

/** Animates an element that is on the table into its position. */
function flyIn(element, from, delay = 0) {
  const to = center(element);
  const start = { offset: 0, translate: `${from.x - to.x}px ${from.y - to.y}px`, scale: 0.5, opacity: 0 };
  element.animate([start, { offset: 0.3, opacity: 1 }], { ...FLIGHT, delay });
}

/** Animates a temporary copy of something that has left the table. */
function flyOut(content, from, to, delay = 0) {
  const copy = Object.assign(document.createElement("div"), { className: "in-flight", ariaHidden: "true" });
  copy.style.fontSize = getComputedStyle(find(".table-area")).fontSize;
  render(copy, content);
  document.body.append(copy);
  const at = ({ x, y }) => `${x}px ${y}px`;
  const path = [{ translate: at(from), opacity: 1 }, { offset: 0.9, opacity: 1 }, { translate: at(to), opacity: 0 }];
  copy.animate(path, { ...FLIGHT, duration: 1.4 * FLIGHT.duration, delay }).onfinish = () => copy.remove();
}
