// The table protocol: keeps the view and the reader's news current, and resends each command until it is answered.

import { Connection, roomTime } from "../../casino/live/connection.js";
import { receiveNews, wantedNews } from "../../casino/live/news.js";

const SILENCE_MS = 12_000;
const RESEND_MS = 1_000;

export class TableSocket {
  #listener;
  #connection;
  #view;
  #n;
  #live = false;
  #syncing = false;
  #unanswered = new Map();
  #ping; // the unanswered ping

  /** `listener` has `onView(view)`, `onLine(line)` and `onConnection(state)`: live, or as `Connection` says. */
  constructor(tableId, listener) {
    this.#listener = listener;
    this.#connection = new Connection(`/ws/v1/tables/${tableId}/`, SILENCE_MS, {
      onMessage: (message) => this.#receive(message),
      onLost: (state) => this.#lose(state),
    });
  }

  /** The time on the server's clock. */
  get now() {
    return roomTime();
  }

  /**
   * Resolves with the `ok` or `error`, however many connections that takes, unless `signal` gives it up.
   * `onPutOff(reason)` is called each time that the room cannot take it yet.
   */
  send(command, signal, onPutOff) {
    const id = newId();
    return new Promise((resolve) => {
      this.#unanswered.set(id, { text: JSON.stringify({ ...command, id, n: this.#n }), resolve, onPutOff });
      signal?.addEventListener("abort", () => this.#answer({ type: "error", id, code: "canceled" }));
      this.#transmit(id);
    });
  }

  /** Tells the listener's `onLatency(ms)` how long the answer took, or how long the last one has been awaited. */
  ping() {
    if (!this.#live) return;
    if (this.#ping) return this.#timePing();
    this.#ping = { id: newId(), sent: performance.now() };
    this.#connection.send(JSON.stringify({ type: "ping", id: this.#ping.id }));
  }

  #timePing() {
    this.#listener.onLatency(Math.round(performance.now() - this.#ping.sent));
  }

  #lose(state) {
    this.#live = false;
    this.#ping = null;
    this.#listener.onConnection(state);
  }

  #transmit(id) {
    if (this.#live && this.#unanswered.has(id)) this.#connection.send(this.#unanswered.get(id).text);
  }

  #receive(message) {
    // Only a heartbeat shows that the view is current, so the answer to a ping does not reset the timeout.
    if (this.#ping && message.id === this.#ping.id) {
      this.#timePing();
      this.#ping = null;
      return;
    }
    if (message.type === "news") return receiveNews(message.news);
    this.#connection.heard();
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
    this.#connection.admitted();
    this.#connection.send(JSON.stringify({ type: "watch", id: newId(), ...wantedNews() }));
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
    if (reply.code === "unavailable") {
      this.#unanswered.get(reply.id)?.onPutOff?.(reply.message);
      return setTimeout(() => this.#transmit(reply.id), RESEND_MS);
    }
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
