// Takes an entrant to their table when they are seated. Where that would lose a hand or some typing, it asks instead.

const RETRY_SECONDS = 3;
const box = document.getElementById("usher");
const atTable = document.querySelector("#room");
const about = atTable?.dataset.lobby ?? location.pathname;
let news = JSON.parse(document.getElementById("tournament-seats").textContent);
let typed = false;
let timer;

async function ask() {
  const answer = await fetch(box.dataset.url, { redirect: "error" }).catch(() => null);
  if (!answer?.ok) return askIn(RETRY_SECONDS);
  const known = news.seats.map(({ entry }) => entry);
  news = await answer.json();
  const seat = news.seats.find(({ entry }) => !known.includes(entry));
  const busy = typed || atTable?.querySelector(".tool-person");
  if (seat && !busy && seat.table !== location.pathname) return location.assign(seat.table);
  show();
}

function askIn(seconds) {
  clearTimeout(timer);
  if (seconds) timer = setTimeout(ask, seconds * 1000 * (1 + Math.random() / 20));
}

/** A tournament's own lobby and tables speak for themselves. */
function show() {
  const elsewhere = news.seats.filter(({ lobby }) => lobby !== about);
  box.replaceChildren(...elsewhere.map(call));
  askIn(news.ask_in ?? (elsewhere.length && 30));
}

function call({ name, table }) {
  const link = Object.assign(document.createElement("a"), { href: table, target: atTable || typed ? table : "" });
  link.append(`You are playing in ${name}. `, Object.assign(document.createElement("u"), { textContent: "Go to your table" }));
  return link;
}

document.addEventListener("input", ({ target }) => (typed ||= target.form?.method === "post"));
document.addEventListener("visibilitychange", () => document.hidden || ask());
// A late entrant may be seated before the lobby has even loaded.
const seated = location.hash === "#registered" && news.seats.find(({ lobby }) => lobby === about);
if (location.hash === "#registered") history.replaceState(null, "", about);
if (seated) location.assign(seated.table);
else show();
