// The player's own state in a tournament. It comes as news, and is fetched when the table shows that it has changed.

import { onNews } from "../../casino/live/news.js";
import { ask, post } from "../../chip_requests/prompts.js";

const RETRY_SECONDS = 3;
const MOVE_MS = 1_200; // time to read the notice before moving to another table

export class Entrant {
  #page;
  #notify;
  #timer;
  #requests = 0;
  #asking = false;
  #lastSummary;
  #leaving = false;
  #ended = false;
  #following = !new URLSearchParams(location.search).has("watch");

  /** Adds `offer`, `act` and `getChipsFor` to `actions`. The page's `lobby` is the tournament's address. */
  constructor(page, actions) {
    this.#page = page;
    this.#notify = actions.notify;
    actions.act = (action, fields) => this.#send(`${page.state.lobby}${action}/`, fields);
    actions.getChipsFor = (offer, action, chips) => this.#getChips(offer, action, chips);
    actions.offer = (action) => {
      actions.open({ kind: "purchase", action, key: page.state.participation.key });
      this.refresh();
      this.#showMeans();
    };
    // News has no key for a purchase, and an answer that is on its way may be older than it.
    onNews(document.getElementById("participation").dataset.hears, (own) => {
      const key = page.state.participation?.key;
      if (this.#asking || !key) this.refresh();
      else if (own) this.#apply({ ...own, key });
    });
  }

  /** Returns the view as the rest of the page takes it, with a `you` only for a player who has a seat. */
  update({ you, ...view }) {
    const { status, deal, final_table: finalTable } = view.tournament ?? {};
    const own = [you?.seat, you?.rebuy_by, you?.place, you?.moved_to];
    const summary = JSON.stringify([own, status === "cancelled", deal, finalTable, view.table.status]);
    this.#following ||= Boolean(you?.seat);
    if (summary !== this.#lastSummary) this.refresh();
    this.#lastSummary = summary;
    return you?.seat ? { ...view, you } : view;
  }

  async refresh() {
    const request = ++this.#requests;
    clearTimeout(this.#timer);
    this.#asking = true;
    const participation = await ask(`${this.#page.state.lobby}standing/`);
    if (request !== this.#requests) return;
    this.#asking = false;
    if (participation) this.#apply(participation);
    else this.#timer = setTimeout(() => this.refresh(), RETRY_SECONDS * 1000);
  }

  /** Tells the purchase's dialog how the player could get chips that their wallet lacks. */
  async #showMeans() {
    const means = await ask(this.#page.state.chipsUrl);
    const { dialog } = this.#page.state;
    if (means && dialog?.kind === "purchase") this.#page.change({ dialog: { ...dialog, means } });
  }

  /** `action` is "draw" or "ask". The offer is bought along with the chips. */
  #getChips({ kind, price, terms }, action, chips) {
    const { chipsUrl, dialog: { key, means } } = this.#page.state;
    const shown = { shown: JSON.stringify(terms), value: JSON.stringify(means.value) };
    return this.#send(`${chipsUrl}?purchase=${kind}`, { action, key, chips, amount: price, ...shown });
  }

  /** A purchase carries the `key` that its dialog opened with, so a repeated request buys only once. */
  async #send(url, fields = {}) {
    if (this.#page.state.sending) return;
    const from = this.#page.state.dialog?.kind;
    this.#page.change({ sending: true });
    const { refused, message } = await post(url, fields);
    await Promise.all([this.refresh(), refused && from === "purchase" && this.#showMeans()]);
    const { dialog } = this.#page.state;
    const answered = dialog && dialog.kind === from; // a deal's figures or the ending may have taken its place
    this.#page.change({ sending: false, ...(answered && { dialog: refused ? { ...dialog, error: message } : null }) });
    if (refused ? !answered : fields.action !== "ask") this.#notify(message); // a request has a prompt of its own
  }

  #apply(participation) {
    const before = this.#page.state.participation;
    const fields = { participation };
    const ended = participation.state === "out" && !this.#page.state.view?.you; // and not before their last showdown
    if (this.#following && ended && !this.#ended) fields.dialog = { kind: "ending" };
    this.#ended = ended;
    const offered = participation.deal?.shares.some(({ yours }) => yours) && !before?.deal?.shares.length;
    if (offered) fields.dialog = { kind: "shares" };
    if (!participation.deal && !fields.dialog && this.#page.state.dialog?.kind === "shares") fields.dialog = null;
    this.#following ||= participation.state === "waiting";
    if (this.#following && participation.table && participation.table !== location.pathname && !this.#leaving) {
      this.#leaving = fields.moving = true;
      setTimeout(() => location.replace(participation.table), MOVE_MS);
    }
    this.#page.change(fields);
  }
}
