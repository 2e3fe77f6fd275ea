// Everything the player can do. Components call these and nothing else.

import { advanceMove } from "./interaction/advance_action.js";
import { announce } from "./interaction/screen_reader.js";
import { guardTaps } from "./interaction/tap_guard.js";
import { savePreferences } from "./preferences.js";
import { decisionOf, isMyTurn } from "./selectors.js";

const NOTICE_MS = 5_000;
const STAKES = ["game", "ante", "min_bet", "rake_basis_points", "rake_cap"];

/** `page` has the current `state`, and `change(fields)`, which also draws. */
export function actionsFor(page, socket, verifier) {
  let noticeTimer;

  function notify(notice) {
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => page.change({ notice: null }), NOTICE_MS);
    page.change({ notice });
  }

  function stakes() {
    return Object.fromEntries(STAKES.map((name) => [name, page.state.view.table[name]]));
  }

  function changeDialog(fields) {
    page.change({ dialog: { ...page.state.dialog, ...fields } });
  }

  /** Sends a command for the open dialog. The reply is dropped if that dialog has since been closed. */
  async function sendFromDialog(command) {
    const asking = Symbol();
    changeDialog({ asking, error: null });
    const reply = await socket.send(command);
    const stillOpen = page.state.dialog?.asking === asking;
    if (stillOpen) changeDialog({ asking: null, error: reply.message });
    else if (reply.type === "error") notify(reply.message);
    return stillOpen && reply.type === "ok" ? reply : null;
  }

  async function decide(command) {
    const { view } = page.state;
    const answered = decisionOf(view);
    page.change({ answered });
    const reply = await verifier.send({ ...command, hand: view.hand.number, turn: view.hand.turn });
    if (reply.type === "ok" || reply.code === "repeated") return;
    if (page.state.answered === answered) page.change({ answered: null });
    notify(reply.message);
  }

  return {
    notify,
    decide,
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

    async changeSeat(type) {
      page.change({ dialog: null });
      const reply = await socket.send({ type });
      if (reply.type === "error") notify(reply.message);
    },

    /** With a seat this is a buy-in, and without one a top-up. */
    async offerChips(seat) {
      page.change({ dialog: { kind: "chips", aboutSeat: true, seat, shown: stakes() } });
      const quote = await sendFromDialog({ type: "quote" });
      if (quote) changeDialog({ quote, amount: String(quote.max) });
    },

    async buyChips(seat, amount) {
      const shown = page.state.dialog.shown ?? stakes();
      const bought = await sendFromDialog({ ...(seat ? { type: "sit", seat } : { type: "top_up" }), amount, shown });
      if (bought) page.change({ dialog: null });
      else if (page.state.dialog?.kind === "chips") changeDialog({ shown: null }); // the refusal has named any new stakes
    },
  };
}
