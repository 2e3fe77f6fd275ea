// Under the bar: the player's other tables, and the hourly reminder.

import { h } from "../dom.js";
import { chips, count } from "../format.js";
import { button } from "./buttons.js";

export function tableLinks({ otherTables }) {
  const next = otherTables.find(({ turn }) => turn) ?? otherTables[0];
  const link = ({ id, name, url, turn }) =>
    h(
      "a",
      { key: id, href: url, "data-turn": turn, "aria-keyshortcuts": id === next.id ? "T" : null },
      turn && h("b", {}, "Your turn "),
      h("bdi", {}, name),
    );
  return next && h("nav.own-tables", { "aria-label": "Your other tables" }, otherTables.map(link));
}

export function timeAndResult({ seconds, net }) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const time = [hours && count(hours, "hour"), (minutes || !hours) && count(minutes, "minute")].filter(Boolean).join(
    " ",
  );
  const result = net ? `${net > 0 ? "up" : "down"} ${chips(Math.abs(net))}` : "even";
  return `You have played for ${time}, and are ${result} in cash games.`;
}

/** It stays until it is dismissed, and covers nothing. */
export function reminder({ timePlayed, preferences, limitsUrl }, { setPreferences }) {
  const hours = timePlayed && Math.floor(timePlayed.seconds / 3600);
  const due = hours && timePlayed.since + hours * 3_600_000;
  return h(
    "div",
    { "aria-live": "polite" },
    due > preferences.reminded &&
      h(
        "p.reminder",
        {},
        h(
          "span",
          {},
          timeAndResult(timePlayed),
          " ",
          h("a", { href: limitsUrl, target: "_blank" }, "Limits and breaks"),
        ),
        button("small", () => setPreferences({ reminded: due }), "OK"),
      ),
  );
}
