// The prompt for a held seat. It asks the room only while the player is waiting for one, even from a hidden tab.

const POLL_MS = 2000;
const TITLE_PREFIX = "Your seat is ready · ";
const box = document.getElementById("offers");
const deadlines = new WeakMap();
const itemsIn = (root) => [...root.querySelectorAll(`[data-table]:not([data-table="${box.dataset.here}"])`)];
const countdown = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
const signature = (root) => itemsIn(root).map((item) => item.tagName + item.dataset.table).join();
const openingIn = (root) => Date.now() + 1000 * (root.querySelector("[data-opens-in]")?.dataset.opensIn ?? Infinity);
let opensAt = openingIn(box);

async function refresh() {
  const answer = await fetch(box.dataset.url, { redirect: "error" }).catch(() => null);
  if (!answer?.ok) return;
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").body;
  opensAt = openingIn(fresh);
  // An offer already on show stays as it is under the player's finger, and takes only the new time.
  if (signature(fresh) !== signature(box)) box.replaceChildren(...itemsIn(fresh));
  else itemsIn(fresh).forEach((item, index) => setDeadline(itemsIn(box)[index], item));
  draw();
}

function setDeadline(item, source) {
  deadlines.set(item, Date.now() + 1000 * source.querySelector("[role=timer]")?.dataset.seconds);
}

function draw() {
  const offers = itemsIn(box).filter((item) => !item.hidden);
  for (const offer of offers) {
    if (!deadlines.has(offer)) setDeadline(offer, offer);
    const left = Math.max(Math.round((deadlines.get(offer) - Date.now()) / 1000), 0);
    offer.querySelector("[role=timer]").textContent = `Held for ${countdown(left)}`;
  }
  const title = (offers.length ? TITLE_PREFIX : "") + document.title.replace(TITLE_PREFIX, "");
  if (document.title !== title) document.title = title;
}

// Declining must not take the player away from a table at which they are playing.
box.addEventListener("submit", async (event) => {
  event.preventDefault();
  event.stopPropagation();
  const form = event.target;
  await fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" }).catch(() => null);
  refresh();
});

document.addEventListener("visibilitychange", () => document.hidden || refresh());
setInterval(() => (itemsIn(box).length || opensAt <= Date.now()) && refresh(), POLL_MS);
setInterval(draw, 1000);
draw();
