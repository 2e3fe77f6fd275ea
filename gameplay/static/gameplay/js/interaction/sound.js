// The sound and vibration of an alert.

const ALERTS = {
  turn: { notes: [660, 880], pattern: [120] },
  hurry: { notes: [988, 988, 988], pattern: [80, 80, 80, 80, 80] },
};
const NOTE_SECONDS = 0.14;
const STALE_MS = 2_000;

// Browsers allow sound and vibration only once the page has been touched. An iPhone takes the sound away again for a
// call, an alarm or the lock screen, and does not always give it back to the same context.
let audio;

export function unlock() {
  if (audio?.state === "interrupted") audio.close();
  if (!audio || ["interrupted", "closed"].includes(audio.state)) audio = new AudioContext();
  resume();
}

const resume = () => audio?.resume().catch(() => {});

for (const gesture of ["click", "touchend", "keyup"]) addEventListener(gesture, unlock, { capture: true });
document.addEventListener("visibilitychange", () => document.hidden || resume());

export async function playAlert(reason, { sound, vibration }) {
  if (!audio) return;
  if (vibration && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(ALERTS[reason].pattern);
  if (!sound) return;
  const asked = Date.now();
  if (audio.state !== "running") await resume();
  if (audio.state !== "running" || Date.now() - asked > STALE_MS) return;
  ALERTS[reason].notes.forEach((pitch, index) => play(pitch, audio.currentTime + index * NOTE_SECONDS));
}

function play(frequency, at) {
  const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
  volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.2, at + 0.01).exponentialRampToValueAtTime(
    0.001,
    at + 0.4,
  );
  tone.connect(volume).connect(audio.destination);
  tone.start(at);
  tone.stop(at + 0.4);
}
