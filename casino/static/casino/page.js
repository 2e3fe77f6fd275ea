// Polled lists, and buttons that copy a link.

const byId = (id) => document.getElementById(id);
const on = (name, handler) => document.addEventListener(name, handler);

document.querySelector(".staff-bar [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

// Polling pauses while the tab is hidden. The page is replaced only if it has changed and is not being pressed.
// After a swap, htmx gives the focus back to the element with the same id.
const isPoll = (event) => event.detail.requestConfig.elt.matches("[data-poll]");
let shown;

on("htmx:beforeRequest", (event) => {
  if (isPoll(event) && document.hidden) event.preventDefault();
});

on("htmx:beforeSwap", (event) => {
  const { serverResponse, target, isError } = event.detail;
  if (isError) return;
  byId("offline").hidden = true;
  if (isPoll(event) && (serverResponse === shown || target.matches(":active"))) event.detail.shouldSwap = false;
  else shown = serverResponse;
});

for (const failure of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
  on(failure, () => (byId("offline").hidden = false));
}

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
