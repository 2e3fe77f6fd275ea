// Keyboard shortcuts. A key presses the enabled control that names it in `aria-keyshortcuts`.

import { focusActionPanel } from "./focus.js";
import { announceSummary } from "./screen_reader.js";

export function listenForKeys(page, actions) {
  addEventListener("keydown", (event) => {
    const { preferences, dialog, ignoringTaps } = page.state;
    const typing = event.target.matches("[type=text], textarea");
    if (event.key === "Escape") {
      actions.showLog(false);
      actions.chat.open(false);
      if (typing && event.target.closest(".action-panel")) focusActionPanel();
    }
    if (!preferences.shortcuts || dialog || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    }
    const key = event.key.toUpperCase();
    if (key === "S") return announceSummary(page.state);
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:not(:disabled)`);
    if (!control || (ignoringTaps && control.closest(".action-panel"))) return;
    event.preventDefault();
    if (control.matches("[type=text], [type=submit]")) control.focus(); // a bet still takes Enter
    else control.click();
  });
}
