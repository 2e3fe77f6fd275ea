// Sounds the table's alert for each prompt that comes up over a page: a held seat, or a turn at a table.

import { loadPreferences } from "../preferences.js";
import { playAlert, unlock } from "./sound.js";

const prompts = () => [...document.querySelectorAll("[data-prompt]")].map(({ id }) => id);
let known = prompts();

document.addEventListener("live:shown", () => {
  const before = known;
  known = prompts();
  if (known.every((id) => before.includes(id))) return;
  unlock(); // some browsers count the touch that led to this page
  playAlert("turn", loadPreferences());
});
