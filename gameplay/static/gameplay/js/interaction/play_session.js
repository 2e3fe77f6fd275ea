// The player's other tables, and their time and result across all of them.

import { onNews } from "../../../casino/live/news.js";
import { announce } from "./screen_reader.js";
import { playAlert } from "./sound.js";

const HOUR_SECONDS = 3_600;
const RETRY_SECONDS = 15;

export class PlaySession {
  #page;
  #url;
  #tables = [];
  #turns = [];
  #requests = 0;
  #timer;

  constructor(page, url) {
    this.#page = page;
    this.#url = url;
    onNews("own_tables", (tables) => {
      this.#tables = tables.filter(({ url }) => url !== location.pathname);
      this.#show();
      this.refresh();
    });
    onNews("turns", (turns) => {
      const fresh = turns.find(({ id }) => !this.#turns.includes(id));
      this.#turns = turns.map(({ id }) => id);
      this.#show();
      if (!fresh) return;
      announce(`Your turn at ${fresh.name}.`);
      playAlert("turn", page.state.preferences);
    });
  }

  /** Fetches the time played, and does so again after each full hour of play. */
  async refresh() {
    const request = ++this.#requests;
    const answer = await fetch(this.#url, { redirect: "manual" }).catch(() => null);
    const play = answer?.ok && (await answer.json().catch(() => null));
    if (request !== this.#requests) return;
    clearTimeout(this.#timer);
    const wait = play ? play.session && HOUR_SECONDS - (play.session.seconds % HOUR_SECONDS) : RETRY_SECONDS;
    if (wait && answer?.type !== "opaqueredirect") this.#timer = setTimeout(() => this.refresh(), wait * 1000);
    if (play) this.#page.change({ timePlayed: play.session });
  }

  #show() {
    this.#page.change({ otherTables: this.#tables.map((each) => ({ ...each, turn: this.#turns.includes(each.id) })) });
  }
}
