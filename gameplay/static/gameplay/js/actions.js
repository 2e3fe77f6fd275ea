// Everything the player can do. Views call these and nothing else.

import { decisionOf } from "./facts.js";

const NOTICE_MS = 5_000;

/** `page` has the current `state`, and `change(fields)`, which also draws. */
export function actionsFor(page, socket, witness) {
  let noticeTimer;

  function notify(notice) {
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => page.change({ notice: null }), NOTICE_MS);
    page.change({ notice });
  }

  function changeDialog(fields) {
    page.change({ dialog: { ...page.state.dialog, ...fields } });
  }

  /** Asks on behalf of the open dialog. The reply is dropped if that dialog has since been closed. */
  async function askInDialog(command) {
    const asking = Symbol();
    changeDialog({ asking, error: null });
    const reply = await socket.send(command);
    const stillOpen = page.state.dialog?.asking === asking;
    if (stillOpen) changeDialog({ asking: null, error: reply.message });
    else if (reply.type === "error") notify(reply.message);
    return stillOpen && reply.type === "ok" ? reply : null;
  }

  return {
    notify,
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

    async decide(command) {
      const { view } = page.state;
      const answered = decisionOf(view);
      page.change({ answered });
      const reply = await witness.send({ ...command, hand: view.hand.number, turn: view.hand.turn });
      if (reply.type === "ok" || reply.code === "repeated") return;
      if (page.state.answered === answered) page.change({ answered: null });
      notify(reply.message);
    },

    async changeSeat(type) {
      page.change({ dialog: null });
      const reply = await socket.send({ type });
      if (reply.type === "error") notify(reply.message);
    },

    /** With a seat this is a buy-in, and without one a top-up. */
    async offerChips(seat) {
      page.change({ dialog: { kind: "chips", aboutSeat: true, seat } });
      const quote = await askInDialog({ type: "quote" });
      if (quote) changeDialog({ quote, amount: String(quote.max) });
    },

    async buyChips(seat, amount) {
      const bought = await askInDialog(seat ? { type: "sit", seat, amount } : { type: "top_up", amount });
      if (bought) page.change({ dialog: null });
    },
  };
}
