// The push page: says what this browser can do, turns push on in it, and offers to install the room.

const form = document.getElementById("this-device");
const { serverKey, worker, digest } = form.dataset;
const key = Uint8Array.from(atob(serverKey.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));

function show(state) {
  for (const part of form.querySelectorAll("[data-when]")) part.hidden = !part.dataset.when.split(" ").includes(state);
}

async function currentState() {
  if (!isSecureContext) return "insecure";
  if (navigator.standalone === false && navigator.maxTouchPoints > 1 && !globalThis.PushManager) return "install";
  if (!navigator.serviceWorker || !globalThis.PushManager) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  const subscription = await (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
  return subscription && (await sha256(subscription.endpoint)) === digest ? "on" : "off";
}

async function sha256(text) {
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text)));
  return [...hash].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function turnOn() {
  const permission = await Notification.requestPermission(); // first, while the tap still counts
  if (permission !== "granted") return show(permission === "denied" ? "blocked" : "off");
  show("working");
  await navigator.serviceWorker.register(worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe(); // it may be dead, or for another key
  const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key }))
    .toJSON();
  for (const [name, value] of Object.entries({ endpoint, ...keys })) form.elements[name].value = value;
  form.submit();
}

form.querySelector("button").addEventListener("click", () => turnOn().catch(() => show("failed")));
currentState().then(show, () => show("unsupported"));

const install = document.getElementById("install");
addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  install.hidden = false;
  install.onclick = () => ((install.hidden = true), event.prompt());
});
