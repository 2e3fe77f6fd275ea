// Tells the room whether a table is on the player's screen. While none is, their turns are pushed.

const SETTLE_MS = 500; // so that the tab or page that this one replaces speaks first
const AGAIN_MS = 30_000; // the room believes it for a little longer
const { content: url, dataset: { csrf } } = document.querySelector("meta[name=push-screen]");
let timer;

function tell() {
  navigator.sendBeacon(url, new URLSearchParams({ showing: !document.hidden, csrfmiddlewaretoken: csrf }));
}

async function clearTurns() {
  const worker = await navigator.serviceWorker?.getRegistration();
  for (const shown of (await worker?.getNotifications?.({ tag: `turn:${location.pathname}` })) ?? []) shown.close();
}

function onChange() {
  clearTimeout(timer);
  if (document.hidden) return tell();
  timer = setTimeout(tell, SETTLE_MS);
  clearTurns();
}

document.addEventListener("visibilitychange", onChange);
setInterval(() => document.hidden || tell(), AGAIN_MS);
if (!document.hidden) onChange();
