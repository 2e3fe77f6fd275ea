// The player's own state in a tournament, fetched over HTTP. The socket carries only what the whole table shares.

import { ENDED_STATUSES } from "./selectors.js";

const FAST_POLL_SECONDS = 1;
const RETRY_SECONDS = 3;
const MOVE_MS = 1_200; // time to read the notice before moving to another table
const UNREACHABLE = { refused: true, message: "Cannot reach the room. Try again." };

export class Entrant {
  #page;
  #notify;
  #csrf;
  #timer;
  #requests = 0;
  #lastSummary;
  #leaving = false;
  #ended = false;
  #following = !new URLSearchParams(location.search).has("watch");

  /** Adds `offer` and `act` to `actions`. The page's `lobby` is the tournament's address. */
  constructor(page, actions, csrf) {
    this.#page = page;
    this.#notify = actions.notify;
    this.#csrf = csrf;
    actions.act = (action, fields) => this.act(action, fields);
    actions.offer = (action) => {
      actions.open({ kind: "purchase", action, key: page.state.participation.key });
      this.refresh();
    };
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
    const participation = await this.#fetch("standing");
    if (request !== this.#requests) return;
    if (participation) this.#apply(participation);
    const seconds = participation ? this.#secondsToNextRefresh(participation) : RETRY_SECONDS;
    if (seconds) this.#timer = setTimeout(() => this.refresh(), seconds * 1000);
  }

  /** A purchase carries the `key` that its dialog opened with, so a repeated request buys only once. */
  async act(action, fields = {}) {
    if (this.#page.state.sending) return;
    const from = this.#page.state.dialog?.kind;
    this.#page.change({ sending: true });
    const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken: this.#csrf });
    const { refused, message } = (await this.#fetch(action, { method: "POST", body })) ?? UNREACHABLE;
    await this.refresh();
    const { dialog } = this.#page.state;
    const answered = dialog && dialog.kind === from; // a deal's figures or the ending may have taken its place
    this.#page.change({ sending: false, ...(answered && { dialog: refused ? { ...dialog, error: message } : null }) });
    if (!(refused && answered)) this.#notify(message);
  }

  async #fetch(path, options) {
    const init = { headers: { Accept: "application/json" }, redirect: "error", signal: AbortSignal.timeout(10_000) };
    const answer = await fetch(`${this.#page.state.lobby}${path}/`, { ...init, ...options }).catch(() => null);
    return answer?.ok ? answer.json().catch(() => null) : null;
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

  #secondsToNextRefresh({ ask_in: usual, state, status, deal, won, in_wallet: inWallet }) {
    const expecting = deal || (won && !inWallet) || (state === "waiting" && status !== "registering");
    if (expecting) return FAST_POLL_SECONDS;
    return ENDED_STATUSES.includes(status) ? null : usual;
  }
}
