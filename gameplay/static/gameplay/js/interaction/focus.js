// Keeps the keyboard focus in place while the page is redrawn.

let opener; // the element that opened the current drawer

const find = (selector) => document.querySelector(selector);
const focus = (element) => element?.focus({ preventScroll: true });
const isUsable = (element) => element.isConnected && !element.matches(":disabled");

/** The focus falls back on the panel and never on one of its buttons, so that a late Enter presses nothing. */
export const focusActionPanel = () => focus(find(".action-panel"));

/** A watcher's chat has no box. */
export const focusChat = () => focus(find(".chat input") ?? find(".chat .scroller"));

/** On a wide screen the chat always shows, and is open only while it has the focus. */
export const isChatting = () => Boolean(document.activeElement?.closest(".chat") || find(".chat-scrim")?.offsetParent);

export function keepingFocus(change) {
  const [focused, drawer, picking] = [document.activeElement, find(".log[data-open]"), find(".slot:enabled")];
  const chatting = focused?.closest(".chat");
  change();
  const opened = find(".log[data-open]");
  if (opened && opened !== drawer) {
    opener = focused;
    if (opened.matches(".chat")) focusChat();
    else focus(opened.querySelector(".scroller"));
  } else if (!opened && drawer?.contains(focused)) {
    focus(opener);
  } else if (chatting && !isUsable(focused)) {
    focusChat();
  } else if (
    focused !== document.body && (document.activeElement === document.body || !isUsable(document.activeElement))
  ) {
    focus(
      isUsable(focused)
        ? focused
        : (find("dialog[open] button") ?? opened?.querySelector(".scroller") ?? find(".action-panel")),
    );
  }
  if (!picking && document.activeElement === find(".action-panel")) focus(find(".slot:enabled"));
}
