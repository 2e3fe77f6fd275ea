// A key presses the control that names it in `aria-keyshortcuts`, so it can do nothing that a finger could not.

import { focusDock } from "./focus.js";
import { summarise } from "./narrator.js";

export function listenForKeys(page, actions) {
  addEventListener("keydown", (event) => {
    const { preferences, dialog, settling } = page.state;
    const typing = event.target.matches("[type=text], textarea");
    if (event.key === "Escape") {
      actions.showLog(false);
      actions.chat.open(false);
      if (typing && event.target.closest(".dock")) focusDock();
    }
    if (!preferences.shortcuts || dialog || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toUpperCase();
    if (key === "S") return summarise(page.state);
    const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:not(:disabled)`);
    if (!control || (settling && control.closest(".dock"))) return;
    event.preventDefault();
    if (control.matches("[type=text], [type=submit]")) control.focus(); // a bet still takes Enter
    else control.click();
  });
}
