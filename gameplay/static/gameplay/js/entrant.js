// The player's part in a tournament. The socket tells what a whole table shares; the rest is asked for over HTTP.

import { OVER } from "./facts.js";

const HURRY_SECONDS = 1;
const RETRY_SECONDS = 3;
const MOVE_MS = 1_200; // to read where to
const UNREACHABLE = { refused: true, message: "Cannot reach the room. Try again." };

export class Entrant {
  #page;
  #notify;
  #csrf;
  #timer;
  #asked = 0;
  #cue;
  #leaving = false;
  #ended = false;
  #following = !new URLSearchParams(location.search).has("watch");

  /** The page's `lobby` is its tournament's. Its `actions` gain `offer` and `act`. */
  constructor(page, actions, csrf) {
    this.#page = page;
    this.#notify = actions.notify;
    this.#csrf = csrf;
    actions.act = (action, fields) => this.act(action, fields);
    actions.offer = (action) => {
      actions.open({ kind: "purchase", action, key: page.state.standing.key });
      this.ask();
    };
  }

  /** Returns the view as the rest of the page takes it, with a `you` only for a player who has a seat. */
  see({ you, ...view }) {
    const { status, deal, final_table: finalTable } = view.tournament ?? {};
    const own = [you?.seat, you?.rebuy_by, you?.place, you?.moved_to];
    const cue = JSON.stringify([own, status === "cancelled", deal, finalTable, view.table.status]);
    this.#following ||= Boolean(you?.seat);
    if (cue !== this.#cue) this.ask();
    this.#cue = cue;
    return you?.seat ? { ...view, you } : view;
  }

  async ask() {
    const asked = ++this.#asked;
    clearTimeout(this.#timer);
    const standing = await this.#fetch("standing");
    if (asked !== this.#asked) return;
    if (standing) this.#take(standing);
    const seconds = standing ? this.#wait(standing) : RETRY_SECONDS;
    if (seconds) this.#timer = setTimeout(() => this.ask(), seconds * 1000);
  }

  /** A purchase is named by the `key` that its dialog opened with, so that sending it again buys nothing more. */
  async act(action, fields = {}) {
    if (this.#page.state.sending) return;
    const from = this.#page.state.dialog?.kind;
    this.#page.change({ sending: true });
    const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken: this.#csrf });
    const { refused, message } = (await this.#fetch(action, { method: "POST", body })) ?? UNREACHABLE;
    await this.ask();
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

  #take(standing) {
    const before = this.#page.state.standing;
    const fields = { standing };
    const ended = standing.state === "out" && !this.#page.state.view?.you; // and not before their last showdown
    if (this.#following && ended && !this.#ended) fields.dialog = { kind: "ending" };
    this.#ended = ended;
    const offered = standing.deal?.shares.some(({ yours }) => yours) && !before?.deal?.shares.length;
    if (offered) fields.dialog = { kind: "shares" };
    if (!standing.deal && !fields.dialog && this.#page.state.dialog?.kind === "shares") fields.dialog = null;
    this.#following ||= standing.state === "waiting";
    if (this.#following && standing.table && standing.table !== location.pathname && !this.#leaving) {
      this.#leaving = fields.moving = true;
      setTimeout(() => location.replace(standing.table), MOVE_MS);
    }
    this.#page.change(fields);
  }

  #wait({ ask_in: usual, state, status, deal, won, in_wallet: inWallet }) {
    const expecting = deal || (won && !inWallet) || (state === "waiting" && status !== "registering");
    if (expecting) return HURRY_SECONDS;
    return OVER.includes(status) ? null : usual;
  }
}
