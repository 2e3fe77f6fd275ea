// Takes an entrant to their table when they are seated. Where that would lose a hand or some typing, it asks instead.

import { onNews } from "../casino/live/news.js";
import { pageData } from "../casino/page_data.js";

const box = document.getElementById("seat-redirect");
const atTable = document.querySelector("#room");
const currentLobby = atTable?.dataset.lobby ?? location.pathname;
let seats = pageData("tournament-seats");
let typed = false;

function receive(latest) {
  const seat = latest.find(({ entry }) => !seats.some((known) => known.entry === entry));
  seats = latest;
  const busy = typed || atTable?.querySelector(".tool-person");
  if (seat && !busy && seat.table !== location.pathname) location.assign(seat.table);
  else show();
}

/** Shows a link to each seat, except on that tournament's own lobby and tables. */
function show() {
  box.replaceChildren(...seats.filter(({ lobby }) => lobby !== currentLobby).map(seatLink));
}

function seatLink({ name, table }) {
  const link = Object.assign(document.createElement("a"), { href: table, target: atTable || typed ? table : "" });
  link.append(
    `You are playing in ${name}. `,
    Object.assign(document.createElement("u"), { textContent: "Go to your table" }),
  );
  return link;
}

document.addEventListener("input", ({ target }) => (typed ||= target.form?.getAttribute("method") === "post"));
// A late entrant may be seated before the lobby has even loaded.
const seated = location.hash === "#registered" && seats.find(({ lobby }) => lobby === currentLobby);
if (location.hash === "#registered") history.replaceState(null, "", currentLobby);
if (seated) location.assign(seated.table);
else show();
onNews("tournament_seats", receive);
