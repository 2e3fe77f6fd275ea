// Keeps the keyboard's place while the page changes under it.

let opener; // of the drawer that is open

const find = (selector) => document.querySelector(selector);
const focus = (element) => element?.focus({ preventScroll: true });
const isUsable = (element) => element.isConnected && !element.matches(":disabled");

/** The focus falls back on the dock and never on one of its buttons, so that a late Enter presses nothing. */
export const focusDock = () => focus(find(".dock"));

export function keepingFocus(change) {
  const [held, drawer, picking] = [document.activeElement, find(".log[data-open]"), find(".slot:enabled")];
  change();
  const opened = find(".log[data-open]");
  if (opened && opened !== drawer) {
    opener = held;
    requestAnimationFrame(() => opened.contains(document.activeElement) || focus(opened.querySelector(".scroller")));
  } else if (!opened && drawer?.contains(held)) {
    focus(opener);
  } else if (held !== document.body && (document.activeElement === document.body || !isUsable(document.activeElement))) {
    focus(isUsable(held) ? held : (find("dialog[open] button") ?? opened?.querySelector(".scroller") ?? find(".dock")));
  }
  if (!picking && document.activeElement === find(".dock")) focus(find(".slot:enabled"));
}
