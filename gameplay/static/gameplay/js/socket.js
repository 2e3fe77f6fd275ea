// The table protocol: keeps the view current, reconnects, and resends each command until it is answered.

const SILENCE_MS = 12_000;
const LONGEST_WAIT_MS = 3_000;
const RESEND_MS = 1_000;
const FLOODED = 4429;
const FINAL_CLOSES = { 4401: "signed-out", 4404: "gone" };

export class TableSocket {
  #url;
  #listener;
  #socket;
  #timer;
  #view;
  #n;
  #live = false;
  #syncing = false;
  #failures = 0;
  #heardAt = Date.now();
  #ended = false;
  #skew = 0;
  #unanswered = new Map();
  #ping; // the unanswered ping

  /** `listener` has `onView(view)`, `onLine(line)` and `onConnection(state)`: live, reconnecting, signed-out or gone. */
  constructor(tableId, listener) {
    this.#url = `${location.origin.replace(/^http/, "ws")}/ws/v1/tables/${tableId}/`;
    this.#listener = listener;
    this.#connect();
  }

  /** The time on the server's clock. */
  get now() {
    return Date.now() + this.#skew;
  }

  /** Resolves with the `ok` or `error`, however many connections that takes, unless `signal` gives it up. */
  send(command, signal) {
    const id = newId();
    return new Promise((resolve) => {
      this.#unanswered.set(id, { text: JSON.stringify({ ...command, id, n: this.#n }), resolve });
      signal?.addEventListener("abort", () => this.#answer({ type: "error", id, code: "canceled" }));
      this.#transmit(id);
    });
  }

  /** Tells the listener's `onLatency(ms)` how long the answer took, or how long the last one has been awaited. */
  ping() {
    if (!this.#live) return;
    if (this.#ping) return this.#timePing();
    this.#ping = { id: newId(), sent: performance.now() };
    this.#socket.send(JSON.stringify({ type: "ping", id: this.#ping.id }));
  }

  #timePing() {
    this.#listener.onLatency(Math.round(performance.now() - this.#ping.sent));
  }

  /** For a change of network, which kills a socket without closing it. */
  reconnect() {
    if (this.#ended) return;
    this.#failures = 0;
    this.#drop();
  }

  /** Timers stop while a phone sleeps, so on waking the silence is measured by the wall clock. */
  wake() {
    if (Date.now() - this.#heardAt > SILENCE_MS) this.reconnect();
  }

  close() {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#live = false;
    this.#ping = null;
    clearTimeout(this.#timer);
  }

  #transmit(id) {
    if (this.#live && this.#unanswered.has(id)) this.#socket.send(this.#unanswered.get(id).text);
  }

  #connect() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.#drop(code);
    // Giving up on a handshake that is queued behind a crowd only lengthens the queue.
    this.#after(SILENCE_MS * Math.min(Math.max(this.#failures, 1), 4), () => this.#drop());
  }

  #drop(code) {
    this.close();
    this.#listener.onConnection(FINAL_CLOSES[code] ?? "reconnecting");
    this.#ended = code in FINAL_CLOSES;
    if (this.#ended) return;
    const wait = code === FLOODED ? LONGEST_WAIT_MS : Math.min(250 * 2 ** this.#failures++, LONGEST_WAIT_MS);
    this.#after(wait * (0.5 + Math.random() / 2), () => this.#connect());
  }

  #after(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  #receive(message) {
    // Only a heartbeat shows that the view is current, so the answer to a ping does not reset the timeout.
    if (this.#ping && message.id === this.#ping.id) {
      this.#timePing();
      this.#ping = null;
      return;
    }
    this.#heardAt = Date.now();
    this.#after(SILENCE_MS, () => this.#drop());
    if (message.now) this.#skew = message.now - Date.now();
    switch (message.type) {
      case "snapshot":
        this.#syncing = false;
        this.#show(message.n, message.view);
        return this.#resume();
      case "update":
        if (message.prev === this.#n) return this.#show(message.n, merge(this.#view, message.patch));
        return message.n > this.#n && this.#sync();
      case "heartbeat":
        return message.n !== this.#n && this.#sync();
      case "line":
        return this.#listener.onLine(message.line);
      case "ok":
      case "error":
        return this.#answer(message);
    }
  }

  #show(n, view) {
    this.#n = n;
    this.#view = view;
    this.#listener.onView(view);
  }

  #resume() {
    if (this.#live) return;
    this.#live = true;
    this.#failures = 0;
    this.#listener.onConnection("live");
    for (const id of this.#unanswered.keys()) this.#transmit(id);
  }

  async #sync() {
    if (this.#syncing) return;
    this.#syncing = true;
    await this.send({ type: "sync" });
    this.#syncing = false;
  }

  #answer(reply) {
    if (reply.code === "unavailable") return setTimeout(() => this.#transmit(reply.id), RESEND_MS);
    this.#unanswered.get(reply.id)?.resolve(reply);
    this.#unanswered.delete(reply.id);
  }
}

// Not crypto.randomUUID, which plain http lacks.
function newId() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** RFC 7396. Earlier views are left as they were. */
export function merge(target, patch) {
  if (typeof patch !== "object" || Array.isArray(patch)) return patch;
  const merged = { ...target };
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) delete merged[name];
    else merged[name] = merge(merged[name], value);
  }
  return merged;
}
