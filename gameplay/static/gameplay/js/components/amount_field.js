// A slider and a box for one amount, kept as it was typed.

import { h } from "../dom.js";
import { parseChips } from "../format.js";

/** The typed amount if it is within the range, or else null. */
export function amountWithin(text, min, max) {
  const amount = parseChips(text);
  return amount >= min && amount <= max ? amount : null;
}

export function amountField({ label, text, min, max, onChange, shortcut }) {
  const position = Math.min(Math.max(parseChips(text) || min, min), max);
  const oninput = ({ target }) => onChange(target.value);
  const filled = max > min ? (position - min) / (max - min) : 1;
  return h(
    "div.amount",
    {},
    h("input", {
      type: "range",
      "aria-label": `${label} slider`,
      min,
      max,
      value: position,
      oninput,
      "--filled": filled,
    }),
    h("input", {
      type: "text",
      inputmode: "numeric",
      autocomplete: "off",
      "aria-label": label,
      "aria-keyshortcuts": shortcut,
      "aria-invalid": amountWithin(text, min, max) === null,
      value: text,
      oninput,
      onfocus: ({ target }) => target.select(),
    }),
  );
}
