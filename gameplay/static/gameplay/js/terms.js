// A table's terms: its game, stakes, and rake or drop. The server says which changes must be accepted.

import { chips } from "./format.js";
import { LIMITS, VARIANTS } from "./variants.js";

const NAMES = [
  "game",
  "ante",
  "min_bet",
  "rake_basis_points",
  "rake_cap",
  "limit",
  "big_bet",
  "drops",
  "drop_before_draw",
];
const FEWEST = 3; // dealt in at a cash table

/** The next hand's, as a command's `shown` names them. */
export const nextTerms = ({ table }) => Object.fromEntries(NAMES.map((name) => [name, table[name]]));

/** Those of the hand on the table, if there is one. */
export const currentTerms = (view) => view.hand?.terms ?? nextTerms(view);

export const fixedBets = (terms) => `${chips(terms.min_bet)}/${chips(terms.big_bet)}`;

export const limit = (terms) => (terms.big_bet ? `${fixedBets(terms)} limit` : LIMITS[terms.limit].name);

export const feeName = (terms) => (terms.drops.length ? "Drop" : "Rake");

export const rake = (terms) =>
  terms.rake_basis_points ? `${chips(terms.rake_basis_points / 100)}% up to ${chips(terms.rake_cap)}` : "none";

export function drop({ drops, drop_before_draw: early }) {
  if (!drops.length) return "none";
  const steps = drops.map(([least, fee], index) => {
    const most = drops[index + 1]?.[0] - 1;
    const span = !most ? `${least}+` : most > least ? `${least}–${most}` : least;
    return `${chips(fee)} (${span}${index ? "" : " players"})`;
  });
  const schedule = drops.length === 1 && drops[0][0] <= FEWEST ? `${chips(drops[0][1])} a hand` : steps.join(", ");
  return `${schedule}; ${early ? chips(early) : "none"} if the hand ends before the draw`;
}

/** The rake, or the least and most of the drop. */
export function feeInBrief(terms) {
  if (!terms.drops.length) return rake(terms);
  const fees = terms.drops.map(([, fee]) => fee);
  if (terms.drops[0][0] > FEWEST) fees.push(0); // fewer players than that pay nothing
  return [...new Set([Math.min(...fees), Math.max(...fees)])].map(chips).join("–");
}

/** As in "Drop 2–4" or "No rake". */
export const shortFee = (terms) => phrase(feeName(terms), feeInBrief(terms));

const inWords = (terms) => ({
  Game: VARIANTS[terms.game].short_name,
  Limit: limit(terms),
  Ante: chips(terms.ante),
  "Minimum bet": chips(terms.min_bet),
  Rake: rake(terms),
  Drop: drop(terms),
});

/** Each term that differs for the next hand, as its `label` and what it `was` and `becomes`. */
export function changesFrom(terms, view) {
  const [old, next] = [inWords(terms), inWords(nextTerms(view))];
  return Object.keys(next)
    .filter((label) => old[label] !== next[label])
    .map((label) => ({ label, was: old[label], becomes: next[label] }));
}

function phrase(label, value) {
  if (label === "Game" || label === "Limit") return value;
  return value === "none" ? `No ${label.toLowerCase()}` : `${label} ${value}`;
}

/** As in "Ante 20 · No rake". */
export const listChanges = (changes) => changes.map(({ label, becomes }) => phrase(label, becomes)).join(" · ");

export function listTerms(terms) {
  const unsaid = [terms.big_bet && "Minimum bet", terms.drops.length ? "Rake" : "Drop"];
  const said = Object.entries(inWords(terms)).filter(([label]) => !unsaid.includes(label));
  return said.map((term) => phrase(...term)).join(" · ");
}
