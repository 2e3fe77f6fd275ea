// Keeps the keyboard focus in place while the page is redrawn.

let opener; // the element that opened the current drawer

const find = (selector) => document.querySelector(selector);
const focus = (element) => element?.focus({ preventScroll: true });
const isUsable = (element) => element.isConnected && !element.matches(":disabled");

/** The focus falls back on the panel and never on one of its buttons, so that a late Enter presses nothing. */
export const focusActionPanel = () => focus(find(".action-panel"));

export function keepingFocus(change) {
  const [focused, drawer, picking] = [document.activeElement, find(".log[data-open]"), find(".slot:enabled")];
  change();
  const opened = find(".log[data-open]");
  if (opened && opened !== drawer) {
    opener = focused;
    requestAnimationFrame(() => opened.contains(document.activeElement) || focus(opened.querySelector(".scroller")));
  } else if (!opened && drawer?.contains(focused)) {
    focus(opener);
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
