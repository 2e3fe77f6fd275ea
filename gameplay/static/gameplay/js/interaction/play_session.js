// The player's other tables, and their time and result across all of them.

import { onNews } from "../../../casino/live/news.js";
import { announce } from "./screen_reader.js";
import { playAlert } from "./sound.js";

const HOUR_SECONDS = 3_600;
const RETRY_SECONDS = 15;

const untilNextHour = (session) => session && HOUR_SECONDS - (session.seconds % HOUR_SECONDS);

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
    this.#refreshIn(untilNextHour(page.state.timePlayed));
    let justLoaded = true; // with the time played
    onNews("own_tables", (tables) => {
      this.#tables = tables.filter(({ url }) => url !== location.pathname);
      this.#show();
      const isPlaying = tables.some(({ practice }) => !practice);
      if (!justLoaded || isPlaying !== Boolean(page.state.timePlayed)) this.refresh();
      justLoaded = false;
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
    this.#refreshIn(play ? untilNextHour(play.session) : answer?.type !== "opaqueredirect" && RETRY_SECONDS);
    if (play) this.#page.change({ timePlayed: play.session });
  }

  #refreshIn(seconds) {
    clearTimeout(this.#timer);
    if (seconds) this.#timer = setTimeout(() => this.refresh(), seconds * 1000);
  }

  #show() {
    this.#page.change({ otherTables: this.#tables.map((each) => ({ ...each, turn: this.#turns.includes(each.id) })) });
  }
}
