// Shows what the form would give as it is typed: the length of play, or a season's points.

const TYPING_MS = 300;
const box = document.querySelector("[data-estimate]");
const form = box.closest("form");
let timer, latest;

async function refresh() {
  const asked = (latest = fetch(box.dataset.estimate, { method: "POST", body: new FormData(form), redirect: "error" }));
  const answer = await asked.catch(() => null);
  const html = answer?.ok ? await answer.text() : "";
  if (asked !== latest) return;
  // The last good figures stay, dimmed, so that the form does not jump under a finger.
  box.toggleAttribute("data-stale", !html.trim());
  if (html.trim()) box.innerHTML = html;
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_MS);
});
refresh();
