// The cashier's pages: printing, the cash value of a typed amount, keyboard shortcuts and file uploads.

const on = (name, handler) => document.addEventListener(name, handler);

on("click", ({ target }) => target.closest("[data-print]") && print());

// In whole hundredths, so that it is exact. The confirmation says it too, where an extra zero is easier to see.
function showWorth(input) {
  const output = input.name === "amount" && input.form.querySelector("[data-chip-value]");
  if (!output) return;
  const { chipValue, currency } = output.dataset;
  const typed = input.value.trim();
  input.dataset.words = `${typed} chips`;
  if (!/^(\d{1,15}|[1-9]\d{0,2}([,\s]\d{3}){1,4})$/.test(typed)) return (output.textContent = "");
  const chips = BigInt(typed.replace(/\D/g, ""));
  const owed = BigInt(input.form.querySelector("[data-owed]")?.dataset.owed ?? 0); // a marker is paid first
  const hundredths = (chips > owed ? chips - owed : 0n) * BigInt(chipValue.replace(".", ""));
  output.textContent = `${(hundredths / 100n).toLocaleString("en")}.${
    `${hundredths % 100n}`.padStart(2, "0")
  } ${currency}${owed ? " to pay" : ""}`;
  input.dataset.words = `${chips.toLocaleString("en")} chip${chips === 1n ? "" : "s"} (${output.textContent})`;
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
