// Shows the room's pushes, and opens the page that one is about. It handles no request, so it caches nothing.

addEventListener("install", () => self.skipWaiting());
addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

// Every push must be shown: Safari ends a subscription that gets silent ones.
addEventListener("push", (event) => {
  const { title, text, link, tag, icon } = event.data.json();
  const renotify = tag.startsWith("turn:");
  event.waitUntil(self.registration.showNotification(title, { body: text, icon, tag, renotify, data: link }));
});

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(new URL(event.notification.data || "/", location.origin)));
});

async function show(url) {
  const pages = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find((each) => each.url === url.href);
  return page ? page.focus() : self.clients.openWindow(url.href);
}

// A browser may end its address at any time. If push is still on here, the room is given a new one.
addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew()));

async function renew() {
  const { on, key, csrf } = await (await fetch("/accounts/push/state/", { redirect: "error" })).json();
  if (!on) return;
  const subscription = await self.registration.pushManager.subscribe({
    userVisibleOnly: true,
    applicationServerKey: key,
  });
  const { endpoint, keys } = subscription.toJSON();
  const body = new URLSearchParams({ endpoint, ...keys, csrfmiddlewaretoken: csrf });
  await fetch("/accounts/push/renew/", { method: "POST", body });
}
