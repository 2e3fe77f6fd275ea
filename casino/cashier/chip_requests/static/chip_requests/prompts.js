// The prompts about chips, which are answered without leaving the page.

const SHOWN_MS = 6_000;
const UNREACHABLE = { refused: true, message: "The room did not answer. It is safe to try again." };
const box = document.getElementById("chip-prompts");
const reply = document.getElementById("chip-reply");
const dismissed = new Set(sessionStorage.dismissedPrompts?.split(" "));
let replyTimer;

/** Resolves with a `message`, and whether it was `refused`. */
export async function post(url, fields) {
  const body = new URLSearchParams(fields);
  body.set("csrfmiddlewaretoken", document.querySelector("meta[name=reader]").dataset.csrf);
  return await ask(url, { method: "POST", body }) ?? UNREACHABLE;
}

/** Resolves with the answer's JSON, or with null. */
export async function ask(url, options) {
  const init = { headers: { Accept: "application/json" }, redirect: "error", signal: AbortSignal.timeout(10_000) };
  const answer = await fetch(url, { ...init, ...options }).catch(() => null);
  return answer?.ok ? answer.json().catch(() => null) : null;
}

function dismiss(id) {
  const prompt = document.getElementById(id);
  dismissed.add(id);
  // One that can still be answered or canceled is back on the next page.
  if (!prompt?.querySelector("form")) {
    sessionStorage.dismissedPrompts = `${sessionStorage.dismissedPrompts ?? ""} ${id}`;
  }
  prompt?.remove();
}

box.addEventListener("live:shown", () => {
  for (const id of dismissed) document.getElementById(id)?.remove();
  // A tournament's table is as much the game's page as its lobby is.
  for (const here of [location.pathname, document.getElementById("room")?.dataset.lobby]) {
    box.querySelector(`a[href="${here}"]`)?.remove();
    const done = box.querySelector(`[data-fades-at="${here}"]`);
    if (done) setTimeout(dismiss, SHOWN_MS, done.id);
  }
});

box.addEventListener("click", ({ target }) => target.matches("[data-dismiss]") && dismiss(target.parentElement.id));
reply.addEventListener("click", () => (reply.hidden = true));

box.addEventListener("submit", async (event) => {
  event.preventDefault();
  event.stopPropagation();
  const form = event.target;
  const fields = new FormData(form, event.submitter);
  form.inert = true;
  const { refused, message } = await post(form.getAttribute("action"), fields);
  form.inert = false;
  Object.assign(reply, { textContent: message, hidden: false }).classList.toggle("refused", refused);
  clearTimeout(replyTimer);
  replyTimer = setTimeout(() => (reply.hidden = true), refused ? 2 * SHOWN_MS : SHOWN_MS);
});
