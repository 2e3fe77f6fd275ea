// A clock on a wall fills the screen, and keeps it awake.

const button = document.getElementById("full-screen");
const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => null); // only over HTTPS

button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
