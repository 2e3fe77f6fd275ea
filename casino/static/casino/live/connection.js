// A page's one WebSocket: it notices silence, reconnects, and reloads a page that is no longer its reader's.

import { locale } from "../formats.js";

const LONGEST_WAIT_MS = 3_000;
const PROBE_MS = 5_000;
const RELOAD_MS = 5_000;
const FLOODED = 4429;
const OUT_OF_DATE = 4403;
const ENDINGS = { 4401: "signed-out", [OUT_OF_DATE]: "out-of-date", 4404: "gone" };

/** Each sign-in changes it, and so expires the page's forms. */
const csrfCookie = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
const firstCsrfCookie = csrfCookie();

/** Not `location.reload()`, which sends a form again if the page was the answer to one. */
const loadAfresh = () => location.replace(location.href.split("#")[0]);

let skew = 0;
let leftAt = -Infinity;

/** The time on the room's clock, in milliseconds. */
export const roomTime = () => Date.now() + skew;

export class Connection {
  #url;
  #listener;
  #silence;
  #socket;
  #timer;
  #attempt = 0;
  #failures = 0;
  #heardAt = Date.now();
  #worked = false;
  #fellSilent = false;
  #ended = false;

  /** `listener` has `onMessage(message)`, and `onLost(state)`: reconnecting, or one of the endings above. */
  constructor(path, silenceMs, listener) {
    this.#url = location.origin.replace(/^http/, "ws") + `${path}?locale=${locale}`;
    this.#silence = silenceMs;
    this.#listener = listener;
    // A change of network kills a socket without closing it.
    for (const change of ["offline", "online"]) addEventListener(change, () => this.#reconnect());
    // Timers stop while a phone sleeps, so on waking the silence is measured by the wall clock.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && Date.now() - this.#heardAt > silenceMs) this.#reconnect();
    });
    addEventListener("pagehide", () => this.#close());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#restore());
    this.#connect();
  }

  send(text) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  /** The listener calls this for each message that shows the page to be current. */
  heard() {
    this.#heardAt = Date.now();
    this.#fellSilent = false;
    this.#after(this.#silence, () => {
      this.#fellSilent = true;
      this.#drop();
    });
  }

  /** The listener calls this once the room has admitted it. */
  admitted() {
    this.#worked = true;
    this.#failures = 0;
    document.documentElement.hidden = false;
  }

  /** Back has brought the page out of the browser's memory. It is not shown until its reader is known to be here. */
  #restore() {
    document.documentElement.hidden = true;
    leftAt = -Infinity;
    if (this.#ended) loadAfresh();
    else this.#reconnect();
  }

  #reconnect() {
    if (this.#ended) return;
    this.#failures = 0;
    this.#drop();
  }

  #connect() {
    // The proxy chooses a process by the address, and that process may be the trouble.
    const wantsAnother = this.#fellSilent || this.#failures > 1;
    this.#socket = new WebSocket(wantsAnother ? `${this.#url}&retry=${this.#attempt}` : this.#url);
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.now) skew = message.now - Date.now();
      this.#listener.onMessage(message);
    };
    this.#socket.onclose = ({ code }) => this.#drop(code);
    // Giving up on a handshake that is queued behind a crowd only lengthens the queue.
    this.#after(this.#silence * Math.min(Math.max(this.#failures, 1), 4), () => this.#drop());
  }

  #close() {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#attempt++;
    clearTimeout(this.#timer);
  }

  #drop(code) {
    this.#close();
    this.#ended = code in ENDINGS;
    this.#listener.onLost(ENDINGS[code] ?? "reconnecting");
    if (!this.#ended) this.#retry(code === FLOODED ? LONGEST_WAIT_MS : 0);
    else if (ENDINGS[code] !== "gone") this.#reload();
  }

  /** Firefox holds back a socket for up to a minute after several have failed, so HTTP finds out when to try. */
  #retry(leastMs = 0) {
    const wait = Math.max(leastMs, Math.min(250 * 2 ** this.#failures++, LONGEST_WAIT_MS));
    this.#after(wait * (0.5 + Math.random() / 2), async () => {
      const attempt = this.#attempt;
      const signal = AbortSignal.timeout(PROBE_MS * Math.min(this.#failures, 4));
      const answer = await fetch("/healthz", { cache: "no-store", signal }).catch(() => null);
      if (attempt !== this.#attempt) return;
      if (answer?.ok && csrfCookie() !== firstCsrfCookie) this.#drop(OUT_OF_DATE);
      else if (answer?.ok) this.#connect();
      else if (document.documentElement.hidden) loadAfresh(); // the browser then says why the page is blank
      else this.#retry();
    });
  }

  /**
   * Leads to sign-in, or to what the reader may now see. It waits for a form that is on its way, which may itself be
   * what changed the sign-in, and it does not spin if a new page is refused at once.
   */
  #reload() {
    const wait = this.#worked ? leftAt + 2 * RELOAD_MS - performance.now() : RELOAD_MS;
    this.#after(wait, loadAfresh);
  }

  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, Math.max(ms, 0));
  }
}

addEventListener("beforeunload", () => (leftAt = performance.now()));
addEventListener("submit", (event) => event.defaultPrevented || (leftAt = performance.now())); // iOS has no beforeunload
