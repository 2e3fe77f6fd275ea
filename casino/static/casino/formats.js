// Writes and reads numbers as the rest of the page does. The server says how, on the page's root element.

const { group = ",", decimal = ".", lakhs, money: layout = "#", locale: named } =
  globalThis.document?.documentElement.dataset ?? {};
const grouped = new Intl.NumberFormat(lakhs ? "en-IN" : "en");

export const locale = named;

/** Gives English digits, such as "1,500.25", the page's separators. */
export const localized = (text) => text.replace(/[,.]/g, (mark) => (mark === "," ? group : decimal));

export const number = (value) => localized(grouped.format(value));

/** `cents` is a BigInt, so that it is exact. */
export const money = (cents) =>
  layout.replace("#", `${number(cents / 100n)}${decimal}${`${cents % 100n}`.padStart(2, "0")}`);

/** The chips' worth in cents, where a chip's value is written as "0.25". */
export const cents = (chips, chipValue) => BigInt(chips) * BigInt(Math.round(chipValue * 100));

/** A whole number that is bare, or grouped by spaces or as the page does. NaN for anything else. */
export function readWhole(text) {
  const typed = text.trim().replace(/[\s'’]/g, group);
  const digits = typed.replaceAll(group, "");
  const ways = [digits, number(Number(digits)), localized(Number(digits).toLocaleString("en"))];
  return /^\d{1,15}$/.test(digits) && ways.includes(typed) ? Number(digits) : NaN;
}

/** The cents in a typed amount of money, or else undefined. */
export function readCents(text) {
  const [, whole, part = ""] = text.trim().match(/^(.*?)(?:[.,](\d{1,2}))?$/);
  if (!Number.isNaN(readWhole(whole))) return BigInt(readWhole(whole)) * 100n + BigInt(part.padEnd(2, "0"));
}
