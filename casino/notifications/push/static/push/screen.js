// Tells the room whether a table is on the player's screen. While none is, their turns are pushed.

import { onNews } from "../casino/live/news.js";

const SETTLE_MS = 500; // so that the tab or page that this one replaces speaks first
const AGAIN_MS = 60_000; // a table that was hidden on another device has spoken since
const { content: url, dataset: { csrf } } = document.querySelector("meta[name=push-screen]");
let timer, toldAt;

function tell() {
  toldAt = Date.now();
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
onNews("turns", (turns) => turns.length && !document.hidden && Date.now() - toldAt > AGAIN_MS && tell());
if (!document.hidden) onChange();
