// The prompts that float over every page: it counts down each held seat, and puts the first prompt in the tab's title.

import { roomTime } from "../casino/live/connection.js";

const box = document.getElementById("offers");
const countdown = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
let prefix = "";

function draw() {
  box.querySelector(`[data-table="${box.dataset.here}"]`)?.remove(); // that table shows the seat itself
  for (const timer of box.querySelectorAll("[data-held-until]")) {
    const left = Math.max(Math.round(timer.dataset.heldUntil - roomTime() / 1000), 0);
    timer.textContent = `Held for ${countdown(left)}`;
  }
  const plain = document.title.replace(prefix, "");
  const prompt = box.querySelector("[data-prompt]")?.dataset.prompt;
  prefix = prompt ? `${prompt} · ` : "";
  if (document.title !== prefix + plain) document.title = prefix + plain;
}

box.addEventListener("live:shown", draw);
setInterval(draw, 1000);
draw();
