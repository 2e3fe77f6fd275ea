// Counts down every [data-ends] by the room's time, whatever this device's clock says.

const NOTICEABLE_MS = 400; // smaller corrections would only make the seconds stutter
const JITTER_SECONDS = 3;
const DAY = 24 * 60 * 60;
const offline = document.getElementById("offline");
const [arrival] = performance.getEntriesByType("navigation");
let skew = document.querySelector("[name=room-time]").content -
  (Date.now() - performance.now() + arrival.responseStart);
const shown = [];
let now, timer;

function formatted(seconds) {
  const [days, hours, minutes] = [seconds / DAY, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
  const two = (number) => String(number).padStart(2, "0");
  if (days) return `${days} d ${hours} h`;
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

// After an outage the room gives the lost time back, so countdowns stop while it cannot be reached.
function tick() {
  if (offline.hidden) now = Date.now() + skew;
  let untilChange = 1000;
  for (const [index, clock] of document.querySelectorAll("[data-ends]").entries()) {
    const left = Math.max(clock.dataset.ends * 1000 - now, 0);
    const seconds = Math.ceil(left / 1000);
    // While the room recovers it gives time back bit by bit. The clock waits for that, and does not jitter.
    if (!(seconds > shown[index] && seconds <= shown[index] + JITTER_SECONDS)) shown[index] = seconds;
    clock.textContent = formatted(shown[index]);
    if ("stopped" in clock.dataset) delete clock.dataset.ends;
    untilChange = Math.min(untilChange, left % 1000 || 1000);
  }
  clearTimeout(timer);
  timer = setTimeout(tick, offline.hidden ? untilChange + 5 : 250);
}

document.addEventListener("roomtime", ({ detail }) => {
  const measured = detail.now - Date.now();
  if (Math.abs(measured - skew) > NOTICEABLE_MS) skew = measured;
});
for (const change of ["htmx:afterSwap", "live:shown"]) document.addEventListener(change, tick);
tick();
