// Keeps the screen on. Browsers offer this only over HTTPS.

let wanted = false;
let lock = null;
let asking = false;

export function keepAwake(awake) {
  if (awake === wanted) return;
  wanted = awake;
  update();
}

async function update() {
  if (wanted && !asking && !document.hidden && (!lock || lock.released)) {
    asking = true;
    lock = await navigator.wakeLock?.request("screen").catch(() => null); // refused on a low battery, for one
    asking = false;
  }
  if (!wanted) lock?.release();
}

// The browser releases the lock whenever the page is hidden, and Safari may refuse one until the page is touched.
document.addEventListener("visibilitychange", update);
addEventListener("click", update, { capture: true });
