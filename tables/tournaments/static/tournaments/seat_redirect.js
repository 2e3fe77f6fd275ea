// Takes an entrant to their table when they are seated. Where that would lose a hand or some typing, it asks instead.

const RETRY_SECONDS = 3;
const box = document.getElementById("seat-redirect");
const atTable = document.querySelector("#room");
const currentLobby = atTable?.dataset.lobby ?? location.pathname;
let latest = JSON.parse(document.getElementById("tournament-seats").textContent);
let typed = false;
let timer;

async function refresh() {
  const answer = await fetch(box.dataset.url, { redirect: "error" }).catch(() => null);
  if (!answer?.ok) return refreshIn(RETRY_SECONDS);
  const known = latest.seats.map(({ entry }) => entry);
  latest = await answer.json();
  const seat = latest.seats.find(({ entry }) => !known.includes(entry));
  const busy = typed || atTable?.querySelector(".tool-person");
  if (seat && !busy && seat.table !== location.pathname) return location.assign(seat.table);
  show();
}

function refreshIn(seconds) {
  clearTimeout(timer);
  if (seconds) timer = setTimeout(refresh, seconds * 1000 * (1 + Math.random() / 20));
}

/** Shows a link to each seat, except on that tournament's own lobby and tables. */
function show() {
  const elsewhere = latest.seats.filter(({ lobby }) => lobby !== currentLobby);
  box.replaceChildren(...elsewhere.map(seatLink));
  refreshIn(latest.ask_in ?? (elsewhere.length && 30));
}

function seatLink({ name, table }) {
  const link = Object.assign(document.createElement("a"), { href: table, target: atTable || typed ? table : "" });
  link.append(
    `You are playing in ${name}. `,
    Object.assign(document.createElement("u"), { textContent: "Go to your table" }),
  );
  return link;
}

document.addEventListener("input", ({ target }) => (typed ||= target.form?.method === "post"));
document.addEventListener("visibilitychange", () => document.hidden || refresh());
// A late entrant may be seated before the lobby has even loaded.
const seated = location.hash === "#registered" && latest.seats.find(({ lobby }) => lobby === currentLobby);
if (location.hash === "#registered") history.replaceState(null, "", currentLobby);
if (seated) location.assign(seated.table);
else show();
