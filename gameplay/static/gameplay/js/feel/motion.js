// Cards and chips in flight. The table is drawn true at once; these only show where things came from and went.

import { h, render } from "../dom.js";
import { actionsOf } from "../facts.js";
import { pile } from "../view/pieces.js";

const FLIGHT = { duration: 340, easing: "cubic-bezier(.2, .7, .3, 1)", fill: "backwards" };
const DEAL_MS = 520; // from the first card's leaving to the last one's
const CARD_MS = 60;
const still = matchMedia("(prefers-reduced-motion: reduce)");

const find = (selector) => document.querySelector(selector);
const plateOf = (seat) => find(`.seat[data-seat="${seat}"] .plate`);
const betOf = (seat) => find(`.bet:not(.winnings)[data-seat="${seat}"] .heap`);
const cardsOf = (seat) => [...document.querySelectorAll(`.seat[data-seat="${seat}"] > .cards > *`)];

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** `draw` turns the page from one view to the other. */
export function withMotion(before, view, draw) {
  if (still.matches || document.hidden || !before || !view.hand) return draw();
  const bets = Object.entries(before.seats ?? {})
    .filter(([seat]) => betOf(seat))
    .map(([seat, { bet }]) => ({ seat, bet, from: centre(betOf(seat)) }));
  const held = new Set(cardsOf(view.you?.seat));
  draw();
  const pot = centre(find(".middle"));
  if (view.hand.number !== before.hand?.number) return deal(view, pot);
  for (const { seat, bet, from } of bets) if (!betOf(seat)) send(pile(bet), from, pot);
  for (const { seat, kind, amount } of actionsOf(view.hand).slice(actionsOf(before.hand).length)) {
    if (!plateOf(seat)) continue;
    const plate = centre(plateOf(seat));
    if (kind === "fold") muck(5, plate, pot);
    else if (kind === "draw" && amount) {
      const drawn = seat === view.you?.seat ? cardsOf(seat).filter((card) => !held.has(card)) : cardsOf(seat).slice(-amount);
      muck(amount, plate, pot);
      drawn.forEach((card, index) => bring(card, pot, FLIGHT.duration / 2 + index * CARD_MS));
    } else if (amount && betOf(seat)) bring(betOf(seat), plate);
    else if (amount) send(pile(amount), plate, pot);
  }
}

function deal(view, pot) {
  const dealtIn = Object.keys(view.seats).filter((seat) => view.seats[seat].hand).map(Number);
  const order = [...dealtIn.filter((seat) => seat > view.hand.button), ...dealtIn.filter((seat) => seat <= view.hand.button)];
  order.forEach((seat, place) => {
    send(pile(view.table.ante), centre(plateOf(seat)), pot);
    cardsOf(seat).forEach((card, round) => bring(card, pot, ((round + place / order.length) * DEAL_MS) / 5));
  });
}

function muck(count, from, to) {
  for (let index = 0; index < count; index++) send(h("span.card.back"), from, to, (index * CARD_MS) / 2);
}

/** Something that is on the table comes to its place. */
function bring(element, from, delay = 0) {
  const to = centre(element);
  const start = { offset: 0, translate: `${from.x - to.x}px ${from.y - to.y}px`, scale: 0.5, opacity: 0 };
  element.animate([start, { offset: 0.3, opacity: 1 }], { ...FLIGHT, delay });
}

/** Something that is no longer there is seen to go. */
function send(piece, from, to, delay = 0) {
  const ghost = Object.assign(document.createElement("div"), { className: "ghost", ariaHidden: "true" });
  ghost.style.fontSize = getComputedStyle(find(".arena")).fontSize;
  render(ghost, piece);
  document.body.append(ghost);
  const at = ({ x, y }) => `${x}px ${y}px`;
  const path = [{ translate: at(from), opacity: 1 }, { offset: 0.9, opacity: 1 }, { translate: at(to), opacity: 0 }];
  ghost.animate(path, { ...FLIGHT, duration: 1.4 * FLIGHT.duration, delay }).onfinish = () => ghost.remove();
}
