// Keeps the floor's banners current on a page that has no socket.

const POLL_MS = 5000;
const box = document.getElementById("announcements");

async function refresh() {
  if (document.hidden) return;
  const answer = await fetch(box.dataset.url, { redirect: "manual" }).catch(() => null);
  if (!answer?.ok) return;
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").body;
  if (fresh.textContent.trim() !== box.textContent.trim()) box.replaceChildren(...fresh.children);
}

document.addEventListener("visibilitychange", refresh);
setInterval(refresh, POLL_MS);
