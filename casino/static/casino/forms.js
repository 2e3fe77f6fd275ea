// Every form: focuses the first error, blocks a double submit, asks for confirmation, and keeps drafts.

import { money, readCents } from "./formats.js";

const RETRY_AFTER_MS = 4000;
let sentAt = -Infinity;

// The room takes a player's time zone from this, until they choose one.
document.cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; samesite=lax`;

document.querySelector("[aria-invalid=true]")?.focus();

document.querySelector("[data-reveal]")?.addEventListener("click", ({ target: button }) => {
  const input = button.parentElement.querySelector("input");
  [input.type, button.textContent] = input.type === "password" ? ["text", "Hide"] : ["password", "Show"];
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.getAttribute("method") !== "post") return; // a field may be named "method"
  // A second click would abandon the answer to the first, and with it a new sign-in.
  if (event.timeStamp - sentAt < RETRY_AFTER_MS) return event.preventDefault();
  if (button?.dataset.confirm) {
    event.preventDefault();
    askFirst(form, button);
  } else {
    sentAt = event.timeStamp;
  }
});

// What is typed in a text area outlasts another form's button. It is kept only until the next page has loaded.
const textAreas = () => [...document.querySelectorAll("form textarea")];
const draftName = (area) => `${area.form.getAttribute("action") ?? location.pathname} ${area.name}`;

try {
  const drafts = JSON.parse(sessionStorage.getItem("drafts") ?? "{}");
  sessionStorage.removeItem("drafts");
  for (const area of textAreas()) area.value ||= drafts[draftName(area)] ?? "";
  document.addEventListener("submit", ({ target: form }) => {
    const others = textAreas().filter((area) => area.form !== form && area.value);
    const typed = Object.fromEntries(others.map((area) => [draftName(area), area.value]));
    sessionStorage.setItem("drafts", JSON.stringify(typed));
  });
} catch {
  // The browser allows no storage.
}

// "{name}" in the question stands for the data-words of that field or its chosen option, or else for its value.
function askFirst(form, button) {
  const dialog = document.getElementById("confirm");
  const typed = (text, name) => {
    const field = form.querySelector(`[name="${name}"]:checked`) ?? form.elements[name];
    const cash = field?.matches?.("[data-cash]") ? readCents(field.value) : undefined;
    if (cash !== undefined) return money(cash); // as the room will read it
    return field?.dataset?.words ?? field?.value ?? text;
  };
  dialog.querySelector("#question").textContent = button.dataset.confirm.replace(/{(\w+)}/g, typed);
  dialog.querySelector("[value=yes]").textContent = button.textContent;
  dialog.returnValue = "";
  const { name, value, formAction } = button; // as they are now, since a live page may change the button meanwhile
  dialog.onclose = () => {
    if (dialog.returnValue !== "yes") return;
    if (button.hasAttribute("formaction")) form.setAttribute("action", formAction); // a field may be named "action"
    if (name) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    form.submit();
  };
  dialog.showModal();
}
