// A table's terms: its game, stakes and rake. The server says which changes must be accepted.

import { chips, rake } from "./format.js";
import { VARIANTS } from "./variants.js";

const NAMES = ["game", "ante", "min_bet", "rake_basis_points", "rake_cap"];

/** The next hand's, as a command's `shown` names them. */
export const nextTerms = ({ table }) => Object.fromEntries(NAMES.map((name) => [name, table[name]]));

/** Those of the hand on the table, if there is one. */
export const currentTerms = (view) => view.hand?.terms ?? nextTerms(view);

const inWords = (terms) => ({
  Game: VARIANTS[terms.game].short_name,
  Ante: chips(terms.ante),
  "Minimum bet": chips(terms.min_bet),
  Rake: rake(terms),
});

/** Each term that differs for the next hand, as its `label` and what it `was` and `becomes`. */
export function changesFrom(terms, view) {
  const [old, next] = [inWords(terms), inWords(nextTerms(view))];
  return Object.keys(next)
    .filter((label) => old[label] !== next[label])
    .map((label) => ({ label, was: old[label], becomes: next[label] }));
}

function phrase(label, value) {
  if (label === "Game") return value;
  return value === "none" ? `No ${label.toLowerCase()}` : `${label} ${value}`;
}

/** As in "Ante 20 · No rake". */
export const listChanges = (changes) => changes.map(({ label, becomes }) => phrase(label, becomes)).join(" · ");

export const listTerms = (terms) => Object.entries(inWords(terms)).map((term) => phrase(...term)).join(" · ");
