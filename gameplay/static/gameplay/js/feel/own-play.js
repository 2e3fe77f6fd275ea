// The player's other tables, and their time and result across all of them. Nothing here polls: each other table is
// heard over its own socket, and only by the tab that was used last, so that sockets grow with tables and not with tabs.

import { isMyTurn } from "../facts.js";
import { TableSocket } from "../socket.js";
import { ring } from "./alerts.js";
import { say } from "./narrator.js";

const HOUR_SECONDS = 3_600;
const RETRY_SECONDS = 15;
const MOST_HEARD = 12;

export class OwnPlay {
  #page;
  #url;
  #tabs = new BroadcastChannel("own-play");
  #sockets = new Map();
  #listening = false;
  #asked = 0;
  #timer;

  constructor(page, url) {
    this.#page = page;
    this.#url = url;
    this.#tabs.onmessage = () => this.#standDown();
    addEventListener("focus", () => this.#takeOver());
    document.addEventListener("visibilitychange", () => document.hidden || this.#listening || this.#takeOver());
    this.#takeOver();
  }

  /** Asks again when the next hour of play is up. */
  async ask() {
    const asked = ++this.#asked;
    const answer = await fetch(this.#url, { redirect: "manual" }).catch(() => null);
    const play = answer?.ok && (await answer.json().catch(() => null));
    if (asked !== this.#asked) return;
    clearTimeout(this.#timer);
    const wait = play ? play.stretch && HOUR_SECONDS - (play.stretch.seconds % HOUR_SECONDS) : RETRY_SECONDS;
    if (wait && answer?.type !== "opaqueredirect") this.#timer = setTimeout(() => this.ask(), wait * 1000);
    if (!play) return;
    const known = this.#page.state.otherTables;
    const others = play.tables.filter(({ url }) => url !== location.pathname);
    const otherTables = others.map((table) => known.find(({ id }) => id === table.id) ?? table);
    this.#page.change({ otherTables, stretch: play.stretch });
    this.#listen();
  }

  #takeOver() {
    this.#listening = true;
    this.#tabs.postMessage(null);
    this.ask();
  }

  #standDown() {
    this.#listening = false;
    this.#listen();
  }

  #listen() {
    const wanted = this.#listening ? this.#page.state.otherTables.slice(0, MOST_HEARD).map(({ id }) => id) : [];
    for (const [id, socket] of this.#sockets) {
      if (wanted.includes(id)) continue;
      socket.close();
      this.#sockets.delete(id);
      this.#mark(id, false);
    }
    for (const id of wanted) if (!this.#sockets.has(id)) this.#sockets.set(id, this.#connect(id));
  }

  #connect(id) {
    let seated = true;
    return new TableSocket(id, {
      onLine() {},
      onConnection: (connection) => connection === "live" || this.#mark(id, false),
      onView: (view) => {
        if (seated && !view.you?.seat) this.ask();
        seated = Boolean(view.you?.seat);
        this.#mark(id, isMyTurn(view));
      },
    });
  }

  #mark(id, turn) {
    const { otherTables, preferences } = this.#page.state;
    const table = otherTables.find((each) => each.id === id);
    if (!table || Boolean(table.turn) === turn) return;
    this.#page.change({ otherTables: otherTables.map((each) => (each === table ? { ...table, turn } : each)) });
    if (!turn) return;
    ring("turn", preferences);
    say(`Your turn at ${table.name}.`);
  }
}
