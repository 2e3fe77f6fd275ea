// The connection indicator, the Options button, and the dialog of preferences and shortcuts.

import { h } from "../dom.js";
import { chips } from "../format.js";
import { symbol } from "./graphics.js";
import { timeAndResult } from "./play_session.js";

const [GOOD_MS, FAIR_MS] = [200, 600];

const PREFERENCES = {
  sound: "Sound on your turn",
  ...("vibrate" in navigator && { vibration: "Vibrate on your turn" }),
  sorted: "Sort your cards",
  fourColours: "Four-color deck",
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

export function connectionIndicator({ connection, latency }) {
  const live = connection === "live";
  const bars = live ? 3 - (latency > GOOD_MS) - (latency > FAIR_MS) : 0;
  const measured = latency === null
    ? "Live"
    : latency < 1000
    ? `${chips(latency)} ms`
    : `${(latency / 1000).toFixed(1)} s`;
  return h(
    "p.connection",
    { "data-bars": bars },
    h("span.bars", { "aria-hidden": true }, [1, 2, 3].map((bar) => h("i", { "data-lit": bar <= bars }))),
    h("span.sr-only", {}, "Connection: "),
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

export function optionsDialog({ preferences, timePlayed }, { setPreferences }) {
  const choice = ([name, label]) =>
    h(
      "label.check-field",
      {},
      h("input", {
        type: "checkbox",
        checked: preferences[name],
        onchange: ({ target }) => setPreferences({ [name]: target.checked }),
      }),
      label,
    );
  const shortcut = ([keys, meaning]) =>
    h("div", {}, h("dt", {}, keys.split(" ").map((key) => h("kbd", {}, key))), h("dd", {}, meaning));
  return [
    "Options",
    h("div.preferences", {}, Object.entries(PREFERENCES).map(choice)),
    preferences.shortcuts && h("dl.keys", {}, Object.entries(KEYS).map(shortcut)),
    timePlayed && h("p.note", {}, timeAndResult(timePlayed)),
  ];
}
