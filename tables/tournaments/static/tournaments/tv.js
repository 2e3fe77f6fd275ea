// The wall clock: goes full screen, and keeps the screen awake.

const button = document.getElementById("full-screen");
const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => null); // only over HTTPS

button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());
document.addEventListener("visibilitychange", stayAwake);
stayAwake();
