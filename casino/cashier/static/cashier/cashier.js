// The cashier's pages: printing, the cash value of a typed amount, keyboard shortcuts and file uploads.

import { cents, money, number, readWhole } from "../casino/formats.js";

const on = (name, handler) => document.addEventListener(name, handler);

on("click", ({ target }) => target.closest("[data-print]") && print());

// The confirmation says it too, where an extra zero is easier to see.
function showWorth(input) {
  const output = input.name === "amount" && input.form.querySelector("[data-chip-value]");
  if (!output) return;
  const chips = readWhole(input.value);
  input.dataset.words = `${input.value.trim()} chips`;
  if (Number.isNaN(chips)) return (output.textContent = "");
  const owed = Number(input.form.querySelector("[data-owed]")?.dataset.owed ?? 0); // a marker is paid first
  output.textContent = money(cents(Math.max(chips - owed, 0), output.dataset.chipValue)) + (owed ? " to pay" : "");
  input.dataset.words = `${number(chips)} chip${chips === 1 ? "" : "s"} (${output.textContent})`;
}
on("input", ({ target }) => target.form && showWorth(target));
document.querySelectorAll("input[name=amount]").forEach(showWorth);

// Enter opens the best match, once the list answers what is typed.
on("htmx:afterSwap", ({ detail }) => {
  if (detail.target.id === "matches" && detail.requestConfig.triggeringEvent.type === "submit") {
    document.querySelector("#matches a.row")?.click();
  }
});

// A phone's keyboard would cover the page, so only a desktop starts in the first field.
if (matchMedia("(pointer: fine)").matches && !document.querySelector("[aria-invalid=true]")) {
  document.querySelector("[data-start] input:not([type=hidden])")?.focus({ preventScroll: true });
}

// Choosing a file again, now corrected, must count as a change.
document.querySelector("[type=file]")?.addEventListener("click", ({ target }) => (target.value = ""));

// A proxy in front of the room may refuse a large file without saying why.
document.querySelector("[data-max-bytes]")?.addEventListener("change", ({ target, currentTarget: { dataset } }) => {
  document.getElementById("live").replaceChildren();
  target.setCustomValidity(target.files[0]?.size > dataset.maxBytes ? dataset.tooLarge : "");
  if (target.reportValidity()) target.form.requestSubmit(target.form.querySelector("button"));
});
