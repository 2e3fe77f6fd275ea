// The socket of every page but the table's: it keeps the reader's news and each [data-feed] current.

import { Connection } from "./connection.js";
import { personalize, receiveNews, show, wantedNews } from "./news.js";

const SILENCE_MS = 45_000;
const GRACE_MS = 1_500; // a socket that comes straight back is not worth a warning
const PRESS_MS = 200;
const offline = document.getElementById("offline");
const renderings = new Map(); // the lines of each feed, by its address
const feeds = () => [...document.querySelectorAll("[data-feed]")];
let connected = false;
let watching, warning;

const connection = new Connection("/ws/v1/page/", SILENCE_MS, {
  onMessage(message) {
    connection.heard();
    if (message.type === "heartbeat") {
      document.dispatchEvent(new CustomEvent("roomtime", { detail: { now: message.now } }));
      connected = true;
      watch();
    }
    if (message.type === "ok") admitted();
    if (message.type === "news") receiveNews(message.news);
    if (message.type === "feed") receiveFeed(message);
  },
  onLost(state) {
    connected = watching = false;
    if (state === "reconnecting") warning ??= setTimeout(() => (offline.hidden = false), GRACE_MS);
  },
});

function admitted() {
  connection.admitted();
  clearTimeout(warning);
  warning = null;
  offline.hidden = true;
}

/** A hidden tab gets only its reader's news. A page with no reader would have nothing left to watch. */
function watch() {
  const wanted = wantedNews();
  const addresses = document.hidden && wanted.player ? [] : feeds().map(({ dataset }) => dataset.feed);
  const command = JSON.stringify({ type: "watch", id: "watch", ...wanted, feeds: addresses });
  if (connected && command !== watching) connection.send(watching = command);
}

/** A patch holds new lines, and the start and end of each run of old ones. */
function receiveFeed({ feed, patch }) {
  const old = renderings.get(feed);
  renderings.set(feed, patch.flatMap((part) => (Array.isArray(part) ? old.slice(...part) : part)));
  for (const element of feeds()) if (element.dataset.feed === feed) draw(element);
}

/** Nothing moves under a finger. */
function draw(element, waits = 5) {
  if (waits && element.matches(":active")) setTimeout(() => draw(element, waits - 1), PRESS_MS);
  else show(element, renderings.get(element.dataset.feed).join("\n"));
}

document.addEventListener("visibilitychange", watch);
document.addEventListener("htmx:afterSwap", () => (personalize(document), watch()));
