// Filtered lists, and buttons that copy a link.

const offline = document.getElementById("offline");
const on = (name, handler) => document.addEventListener(name, handler);

document.querySelector(".staff-bar [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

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
