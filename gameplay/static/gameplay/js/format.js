// Formats and parses amounts, and names streets.

import { localized, number, readWhole } from "../../casino/formats.js";

const rounded = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const listFormat = new Intl.ListFormat("en");

export const chips = number;

/** Abbreviates large amounts to fit on the felt. */
export const shortChips = (amount) => (amount < 100_000 ? number(amount) : localized(rounded.format(amount)));

/** The whole number in what was typed, with or without thousands separators, or else NaN. */
export const parseChips = readWhole;

export const list = (words) => listFormat.format(words);

export const count = (many, noun) => `${chips(many)} ${noun}${many === 1 ? "" : "s"}`;

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });

export const ordinal = (place) => chips(place) + ({ one: "st", two: "nd", few: "rd" }[ordinals.select(place)] ?? "th");

export const capitalize = (text) => text[0].toUpperCase() + text.slice(1);

export function minutes(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export const wholeMinutes = (ms) => count(Math.ceil(ms / 60_000), "minute");

export const STREETS = {
  first_bet: "First betting round",
  draw: "The draw",
  second_bet: "Second betting round",
  declare: "Declarations",
};
