// The wall clock: goes full screen, and keeps the screen awake.

import { keepAwake } from "../casino/wake_lock.js";

const button = document.getElementById("full-screen");

button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());
keepAwake(true);
