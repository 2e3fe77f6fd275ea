// Keyboard shortcuts. A key presses the enabled control that names it in `aria-keyshortcuts`.

import { focusActionPanel, focusChat, isChatting } from "./focus.js";
import { announceSummary } from "./screen_reader.js";

export function listenForKeys(page, actions) {
  addEventListener("keydown", (event) => {
    const { preferences, ignoringTaps } = page.state;
    const dialog = document.querySelector("dialog[open]"); // the state hears of its closing a frame later
    const typing = event.target.matches("[type=text], textarea");
    if (event.key === "Escape") {
      actions.showLog(false);
      actions.chat.open(false);
      if (isChatting() || (typing && event.target.closest(".action-panel"))) focusActionPanel();
    }
    if (dialog || typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isChatting()) return /^\S$/u.test(event.key) && focusChat(); // the letter lands in the box
    if (!preferences.shortcuts || event.repeat) return;
    const key = event.key.toUpperCase();
    if (key === "S") return announceSummary(page.state);
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:not(:disabled)`);
    if (!control || (ignoringTaps && control.closest(".action-panel"))) return;
    event.preventDefault();
    if (control.matches("[type=text], [type=submit]")) control.focus(); // a bet still takes Enter
    else control.click();
  });
}
