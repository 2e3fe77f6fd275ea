// Table chat and the floor's banners: their state, and the player's actions.

const LINES_KEPT = 100;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const dismissed = JSON.parse(sessionStorage.getItem("dismissed") ?? "[]"); // banners, for as long as this tab lasts

/** Kept as `chat` in the page's state. */
export const initialChat = {
  lines: [],
  muted: [],
  dismissed,
  open: false,
  unread: 0,
  draft: "",
  error: null,
  picked: null,
};

export function chatFor(page, socket) {
  const change = (fields) => page.change({ chat: { ...page.state.chat, ...fields } });
  let bannerTimer;

  function show(lines, fields) {
    const all = [...new Map(lines.map((line) => [line.id, line])).values()].sort((a, b) => a.id - b.id);
    const isShowing = (line) => line.until > socket.now;
    change({ ...fields, lines: all.filter((line, index) => index >= all.length - LINES_KEPT || isShowing(line)) });
    clearTimeout(bannerTimer);
    const wait = Math.min(...all.filter(isShowing).map((line) => line.until - socket.now), LONGEST_TIMER_MS);
    bannerTimer = setTimeout(() => show(page.state.chat.lines), wait);
  }

  /** The reply replaces the known lines, except those that arrived while it was awaited. */
  async function reload(command) {
    const known = page.state.chat.lines;
    const reply = await socket.send(command);
    if (reply.type === "error") return change({ error: reply.message });
    const newer = page.state.chat.lines.filter((line) => !known.includes(line) && !reply.muted.includes(line.name));
    show([...reply.lines, ...newer], { muted: reply.muted, picked: null, error: null });
  }

  return {
    listen: () => reload({ type: "chat" }),
    mute: (name, muted) => reload({ type: "mute", name, muted }),
    open: (open) => change({ open, unread: 0 }),
    pick: (id) => change({ picked: id === page.state.chat.picked ? null : id }),
    type: (draft) => change({ draft, error: null }),

    dismiss(id) {
      change({ dismissed: [...page.state.chat.dismissed, id] });
      sessionStorage.setItem("dismissed", JSON.stringify(page.state.chat.dismissed));
    },

    receive(line) {
      const { chat, view } = page.state;
      const isNews = !chat.open && line.name && line.name !== view?.viewer &&
        !chat.lines.some(({ id }) => id === line.id);
      show([...chat.lines, line], { unread: chat.unread + Boolean(isNews) });
    },

    async say() {
      const text = page.state.chat.draft;
      if (!text.trim()) return;
      change({ draft: "" });
      const reply = await socket.send({ type: "say", text });
      if (reply.type === "error") change({ error: reply.message, draft: page.state.chat.draft || text });
    },
  };
}
