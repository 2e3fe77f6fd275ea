// Filtered lists, the counts on the staff's tabs, and buttons that copy a link.

import { onNews } from "./live/news.js";

const offline = document.getElementById("offline");
const on = (name, handler) => document.addEventListener(name, handler);

onNews("waiting_work", (counts) => {
  for (const badge of document.querySelectorAll("[data-waiting]")) {
    const count = badge.dataset.waiting.split(" ").reduce((sum, route) => sum + (counts[route] ?? 0), 0);
    badge.firstElementChild.textContent = count;
    badge.hidden = !count;
  }
});

for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  on(failure, () => (offline.hidden = false));
}
on("htmx:afterSwap", () => (offline.hidden = true));
on("live:shown", ({ target }) => target.querySelector("[hx-boost]") && globalThis["htmx"].process(target));

// The address follows the filters, so that coming back from a table finds the same list.
on("htmx:afterSwap", (event) => history.replaceState(null, "", event.detail.xhr.responseURL));

on("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  button.previousElementSibling.select();
  // navigator.clipboard is missing over plain HTTP, which is how a club's own network serves the room.
  button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  setTimeout(() => (button.textContent = "Copy"), 2000);
});
