// The player's other tables, and their time and result across all of them. Each other table has its own socket.
// Only the tab that was used last opens them, so more tabs do not mean more sockets.

import { isMyTurn } from "../selectors.js";
import { TableSocket } from "../socket.js";
import { announce } from "./screen_reader.js";
import { playAlert } from "./turn_alerts.js";

const HOUR_SECONDS = 3_600;
const RETRY_SECONDS = 15;
const MAX_SOCKETS = 12;

export class PlaySession {
  #page;
  #url;
  #tabs = new BroadcastChannel("own-play");
  #sockets = new Map();
  #listening = false;
  #requests = 0;
  #timer;

  constructor(page, url) {
    this.#page = page;
    this.#url = url;
    this.#tabs.onmessage = () => this.#stopListening();
    addEventListener("focus", () => this.#startListening());
    document.addEventListener("visibilitychange", () => document.hidden || this.#listening || this.#startListening());
    this.#startListening();
  }

  /** Fetches the tables and the time played, and does so again after each full hour of play. */
  async refresh() {
    const request = ++this.#requests;
    const answer = await fetch(this.#url, { redirect: "manual" }).catch(() => null);
    const play = answer?.ok && (await answer.json().catch(() => null));
    if (request !== this.#requests) return;
    clearTimeout(this.#timer);
    const wait = play ? play.session && HOUR_SECONDS - (play.session.seconds % HOUR_SECONDS) : RETRY_SECONDS;
    if (wait && answer?.type !== "opaqueredirect") this.#timer = setTimeout(() => this.refresh(), wait * 1000);
    if (!play) return;
    const known = this.#page.state.otherTables;
    const others = play.tables.filter(({ url }) => url !== location.pathname);
    const otherTables = others.map((table) => known.find(({ id }) => id === table.id) ?? table);
    this.#page.change({ otherTables, timePlayed: play.session });
    this.#syncSockets();
  }

  #startListening() {
    this.#listening = true;
    this.#tabs.postMessage(null);
    this.refresh();
  }

  #stopListening() {
    this.#listening = false;
    this.#syncSockets();
  }

  #syncSockets() {
    const wanted = this.#listening ? this.#page.state.otherTables.slice(0, MAX_SOCKETS).map(({ id }) => id) : [];
    for (const [id, socket] of this.#sockets) {
      if (wanted.includes(id)) continue;
      socket.close();
      this.#sockets.delete(id);
      this.#setTurn(id, false);
    }
    for (const id of wanted) if (!this.#sockets.has(id)) this.#sockets.set(id, this.#connect(id));
  }

  #connect(id) {
    let seated = true;
    return new TableSocket(id, {
      onLine() {},
      onConnection: (connection) => connection === "live" || this.#setTurn(id, false),
      onView: (view) => {
        if (seated && !view.you?.seat) this.refresh();
        seated = Boolean(view.you?.seat);
        this.#setTurn(id, isMyTurn(view));
      },
    });
  }

  #setTurn(id, turn) {
    const { otherTables, preferences } = this.#page.state;
    const table = otherTables.find((each) => each.id === id);
    if (!table || Boolean(table.turn) === turn) return;
    this.#page.change({ otherTables: otherTables.map((each) => (each === table ? { ...table, turn } : each)) });
    if (!turn) return;
    playAlert("turn", preferences);
    announce(`Your turn at ${table.name}.`);
  }
}
