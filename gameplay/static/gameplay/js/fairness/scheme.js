// The arithmetic of docs/fair-deal.md. Hashes and seeds go in and come out as base64.

import { sha256 } from "./sha256.js";

const DIGEST = 24;
const SEED = 18;
const SALT = 18;
const CARDS = 53;
const SEATS = [1, 2, 3, 4, 5, 6, 7, 8];

const ascii = (text) => Array.from(text, (letter) => letter.charCodeAt(0));
const base64 = (bytes) => btoa(String.fromCharCode(...bytes));
const hash = (...parts) => [...sha256(parts.flat())].slice(0, DIGEST);

/** Every length is checked, or one string of bytes could be read in two ways. */
function read(text, length) {
  const bytes = ascii(atob(text));
  if (bytes.length !== length) throw new RangeError("A value has the wrong length.");
  return bytes;
}

const bySeat = (values, length) => SEATS.flatMap((seat) => (values[seat] ? [seat, ...read(values[seat], length)] : []));

export const newSeed = () => base64(crypto.getRandomValues(new Uint8Array(SEED)));

export const pledgeOf = (commitment, seat, seed) =>
  base64(hash(ascii("pledge"), read(commitment, DIGEST), seat, read(seed, SEED)));

export function sealOf({ commitment, seeds, withheld }) {
  const pledge = (seat) => (seeds[seat] ? pledgeOf(commitment, seat, seeds[seat]) : withheld[seat]);
  const pledges = Object.fromEntries(SEATS.map((seat) => [seat, pledge(seat)]));
  return base64(hash(ascii("seal"), read(commitment, DIGEST), bySeat(pledges, DIGEST)));
}

/** Short enough for two players to read to each other. */
export const fingerprintOf = (seal) =>
  read(seal, DIGEST)
    .slice(0, 12)
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("")
    .replace(/.{4}(?!$)/g, "$& ");

export function orderOf(seal, seeds) {
  const material = [...ascii("order"), ...read(seal, DIGEST), ...bySeat(seeds, SEED)];
  const bytes = [...sha256([...material, 0]), ...sha256([...material, 1])];
  let number = bytes.reduce((sum, byte) => sum * 256n + BigInt(byte), 0n);
  const rest = [...Array(CARDS).keys()];
  return Array.from({ length: CARDS }, () => {
    const count = BigInt(rest.length);
    const [position] = rest.splice(Number(number % count), 1);
    number /= count;
    return position;
  });
}

/** A seat's five positions, then those that it drew from the first stub. `draws` is [seat, count] in order of play. */
export function positionsOf(order, seat, draws) {
  const seats = draws.map(([each]) => each);
  const stub = order.filter((_, place) => !seats.includes(Math.floor(place / 5) + 1));
  const turn = seats.indexOf(seat);
  const top = draws.slice(0, turn).reduce((sum, [, count]) => sum + count, 0);
  return [...order.slice(5 * seat - 5, 5 * seat), ...stub.slice(top, top + draws[turn][1])];
}

/** The commitment of a deck that has the opened cards at these positions. */
export function commitmentOf(positions, { cards, salts, hashes }) {
  const [opened, salt, closed] = [ascii(cards), read(salts, SALT * positions.length), ascii(atob(hashes))];
  if (opened.length !== 2 * positions.length) throw new RangeError("The wrong number of cards is opened.");

  function span(start, end) {
    const index = positions.findIndex((position) => start <= position && position < end);
    if (index < 0) return read(base64(closed.splice(0, DIGEST)), DIGEST);
    if (end - start === 1) {
      return hash(ascii("card"), salt.slice(SALT * index, SALT * index + SALT), opened.slice(2 * index, 2 * index + 2));
    }
    const middle = Math.floor((start + end) / 2);
    return hash(ascii("node"), span(start, middle), span(middle, end));
  }

  return base64(span(0, CARDS + 1));
}
