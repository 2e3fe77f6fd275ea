// In the felt's corners: the state of the connection, and the way to the player's preferences and the list of keys.

import { h } from "../dom.js";
import { chips } from "../words.js";
import { timeAndResult } from "./own-play.js";
import { symbol } from "./pieces.js";

const [GOOD_MS, FAIR_MS] = [200, 600];

const PREFERENCES = {
  sound: "Sound on your turn",
  ...("vibrate" in navigator && { vibration: "Vibrate on your turn" }),
  sorted: "Sort your cards",
  fourColours: "Four-colour deck",
  confirmFold: "Ask before a needless fold",
  tapGuard: "Ignore taps as buttons change",
  shortcuts: "Keyboard shortcuts",
};

const KEYS = {
  F: "Fold",
  C: "Check or call",
  R: "Type a bet, then Enter",
  "1–5": "Pick a discard",
  D: "Draw or stand pat",
  "H L B": "Declare",
  T: "Your next table",
  S: "Screen reader summary",
  "?": "This list",
  Esc: "Close, or stop typing",
};

export function signal({ connection, latency }) {
  const live = connection === "live";
  const bars = live ? 3 - (latency > GOOD_MS) - (latency > FAIR_MS) : 0;
  const measured = latency === null ? "Live" : latency < 1000 ? `${chips(latency)} ms` : `${(latency / 1000).toFixed(1)} s`;
  return h(
    "p.signal",
    { "data-bars": bars },
    h("span.bars", { "aria-hidden": true }, [1, 2, 3].map((bar) => h("i", { "data-lit": bar <= bars }))),
    h("span.unseen", {}, "Connection: "),
    live ? measured : "Offline",
  );
}

export const optionsButton = ({ showOptions }) =>
  h(
    "button.options",
    { type: "button", "aria-keyshortcuts": "?", onclick: showOptions },
    symbol("sliders"),
    h("span", {}, "Options"),
  );

export function optionsDialog({ preferences, stretch }, { prefer }) {
  const choice = ([name, label]) =>
    h(
      "label.tick",
      {},
      h("input", { type: "checkbox", checked: preferences[name], onchange: ({ target }) => prefer({ [name]: target.checked }) }),
      label,
    );
  const shortcut = ([keys, meaning]) =>
    h("div", {}, h("dt", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("dd", {}, meaning));
  return [
    "Options",
    h("div.preferences", {}, Object.entries(PREFERENCES).map(choice)),
    preferences.shortcuts && h("dl.keys", {}, Object.entries(KEYS).map(shortcut)),
    stretch && h("p.note", {}, timeAndResult(stretch)),
  ];
}
