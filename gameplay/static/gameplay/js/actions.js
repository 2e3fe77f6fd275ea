// Everything the player can do. Components call these and nothing else.

import { ask, post } from "../../chip_requests/prompts.js";
import { moveOutcome, refusal, seatOutcome, sendWatched } from "./commands.js";
import { advanceMove } from "./interaction/advance_action.js";
import { announce } from "./interaction/screen_reader.js";
import { guardTaps } from "./interaction/tap_guard.js";
import { savePreferences } from "./preferences.js";
import { decisionOf, isMyTurn, mySeat } from "./selectors.js";
import { nextTerms } from "./terms.js";

const NOTICE_MS = 5_000; // at least
const NOTICE_MS_PER_LETTER = 100;

/** `page` has the current `state`, and `change(fields)`, which also draws. */
export function actionsFor(page, socket, verifier) {
  const noticeTimers = {};

  /** A notice replaces the last on its topic. */
  function notify(text, topic = "table") {
    if (!text) return;
    const show = (notice) => page.change({ notices: { ...page.state.notices, [topic]: notice } });
    clearTimeout(noticeTimers[topic]);
    noticeTimers[topic] = setTimeout(() => show(null), Math.max(NOTICE_MS, text.length * NOTICE_MS_PER_LETTER));
    show(text);
  }

  /** What was said of an earlier try would be taken for the outcome of a new one. */
  function forgetSeatNotices() {
    page.change({ notices: { ...page.state.notices, seat: null, chips: null } });
  }

  function changeDialog(fields) {
    page.change({ dialog: { ...page.state.dialog, ...fields } });
  }

  /** Awaits a reply for the open dialog, and adds whether that is `stillOpen` to show it. */
  async function awaitInDialog(replying) {
    const asking = Symbol();
    changeDialog({ asking, error: null });
    const reply = await replying;
    const stillOpen = page.state.dialog?.asking === asking;
    if (stillOpen) changeDialog({ asking: null, error: reply.message });
    return { ...reply, stillOpen };
  }

  async function decide(command) {
    const { view } = page.state;
    const answered = decisionOf(view);
    page.change({ answered });
    const reply = await sendWatched(page, verifier, { ...command, hand: view.hand.number, turn: view.hand.turn });
    const stillOwed = reply.type === "error" && reply.code !== "repeated";
    if (stillOwed && page.state.answered === answered) page.change({ answered: null });
    notify(moveOutcome(reply, command, view, page.state.view), "move");
  }

  async function changeSeat(type, fields) {
    const { view } = page.state;
    page.change({ dialog: null });
    forgetSeatNotices();
    const reply = await sendWatched(page, socket, { type, ...fields });
    notify(seatOutcome(reply, type, view, page.state.view), "seat");
  }

  /** Turns the buy-in dialog to chips that the wallet does not have, if the table would take any. */
  async function offerMore() {
    const asking = ask(page.state.chipsUrl).then((means) => means ?? { message: "Cannot reach the room. Try again." });
    const { stillOpen, message, ...means } = await awaitInDialog(asking);
    if (!stillOpen || message) return;
    const { wallet, min, max } = means;
    const least = page.state.view.table.min_buy_in;
    const amount = Math.min(Math.max(min, wallet < least ? least : wallet + least), max);
    showMeans(means, String(amount));
  }

  function showMeans(means, amount) {
    const { wallet, min, max, allowance } = means;
    if (max > wallet && max >= min) return changeDialog({ means, amount });
    const quote = { wallet, min, max: Math.min(max, wallet), allowance };
    changeDialog({ means: null, quote, amount: String(quote.max) });
  }

  return {
    notify,
    offerMore,
    decide,
    changeSeat,
    setAdvance: (advance) => page.change({ advance }),
    changeDialog,
    open: (dialog) => page.change({ dialog }),
    close: () => page.change({ dialog: null }),
    showLog: (logOpen) => page.change({ logOpen }),
    showPot: (shownPot) => page.change({ shownPot }),
    showCheck: (check) => page.change({ dialog: { kind: "deal", check }, checkRead: check.hand }),
    setAmount: (amount) => page.change({ amount: String(amount) }),

    toggleDiscard(card) {
      const { discards } = page.state;
      page.change({ discards: discards.includes(card) ? discards.filter((c) => c !== card) : [...discards, card] });
    },

    fold() {
      const { view, folding, preferences } = page.state;
      if (view.you.options.call || folding === decisionOf(view) || !preferences.confirmFold) {
        return decide({ type: "fold" });
      }
      page.change({ folding: decisionOf(view), ...guardTaps(page) });
      announce("You can check for free. Press Fold again to fold.");
    },

    actInAdvance() {
      if (!page.state.advance || !isMyTurn(page.state.view)) return;
      const move = advanceMove(page.state);
      if (move) decide(move);
      page.change({ advance: null });
    },

    setPreferences(choices) {
      const preferences = { ...page.state.preferences, ...choices };
      savePreferences(preferences);
      page.change({ preferences });
    },

    async callForPlayers() {
      const answer = await fetch(document.getElementById("room").dataset.callUrl, {
        method: "POST",
        headers: {
          Accept: "application/json",
          "X-CSRFToken": document.querySelector("meta[name=reader]").dataset.csrf,
        },
        redirect: "error",
        signal: AbortSignal.timeout(10_000),
      }).then((response) => response.json()).catch(() => null);
      notify(answer?.message ?? "The room did not answer, so the call may not have gone out.", "call");
    },

    /** New terms are shown first. */
    comeBack() {
      if (page.state.view.you.agreed) page.change({ dialog: { kind: "terms", aboutSeat: true } });
      else changeSeat("come_back");
    },

    /** For a viewer who is newly without a seat: asks whether the floor removed them, and says where their chips are. */
    async explainNoSeat(before) {
      const had = before && mySeat(before);
      const asked = had?.status === "leaving" || page.state.waiting.some(({ type }) => type === "leave");
      if (before?.you.removed) page.change({ removedUntil: Infinity }); // until the room says
      const { removed_until: removedUntil = 0 } = await socket.send({ type: "quote" });
      page.change({ removedUntil });
      if (!had) return;
      const what = removedUntil
        ? "The floor has removed you from this table."
        : asked
        ? "You have left the table."
        : "You no longer have a seat here.";
      notify(`${what}${had.stack ? " Your chips are back in your wallet." : ""}`, "seat");
    },

    /** With a seat this is a buy-in, and without one a top-up. */
    async offerChips(seat) {
      page.change({ dialog: { kind: "chips", aboutSeat: true, seat, shown: nextTerms(page.state.view) } });
      const quote = await awaitInDialog(socket.send({ type: "quote" }));
      if (quote.removed_until) page.change({ dialog: null, removedUntil: quote.removed_until });
      else if (quote.stillOpen && quote.type === "ok") {
        changeDialog({ quote, amount: String(quote.max) });
        if (quote.wallet < quote.min) offerMore();
      }
    },

    /** `action` is "draw" or "ask". The dialog keeps its key, so a second try after a lost answer counts once. */
    async getChips(action, amount) {
      const { view, chipsUrl, dialog: { seat, means: { wallet, key, value }, shown } } = page.state;
      const terms = { shown: JSON.stringify(shown ?? nextTerms(view)), value: JSON.stringify(value) };
      const fields = { action, key, amount, chips: amount - wallet, seat: seat ?? "", ...terms };
      const { refused, message, stillOpen } = await awaitInDialog(post(chipsUrl, fields));
      if (stillOpen && !refused) page.change({ dialog: null });
      if (refused ? !stillOpen : action === "draw") notify(message, "chips");
      if (!stillOpen || !refused) return;
      changeDialog({ shown: null }); // it has named any new terms
      const means = await ask(chipsUrl);
      if (means && page.state.dialog?.means?.key === key) showMeans({ ...means, key }, page.state.dialog.amount);
    },

    async buyChips(seat, amount) {
      const { view, dialog } = page.state;
      const shown = dialog.shown ?? nextTerms(view);
      const purchase = { ...(seat ? { type: "sit", seat } : { type: "top_up" }), amount, shown };
      forgetSeatNotices();
      const reply = await awaitInDialog(sendWatched(page, socket, purchase));
      if (reply.type === "ok") {
        if (reply.stillOpen) page.change({ dialog: null });
        notify(seatOutcome(reply, purchase.type, view, page.state.view), "chips");
      } else if (reply.stillOpen) {
        changeDialog({ error: refusal(reply), shown: null }); // it has named any new terms
      } else {
        notify(refusal(reply), "chips");
      }
    },
  };
}
