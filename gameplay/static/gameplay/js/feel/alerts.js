// Calls the player to their turn, or to anything else that lapses: by sound, by vibration and in the tab's title.

import { decisionOf, myHeldSeat, owesMove, owesRebuy } from "../facts.js";
import { say } from "./narrator.js";

const HURRY_SECONDS = 5;
const CALLS = {
  turn: { notes: [660, 880], buzz: [120] },
  hurry: { notes: [988, 988, 988], buzz: [80, 80, 80, 80, 80] },
};
const NOTE_SECONDS = 0.14;

// Browsers allow sound and vibration only once the page has been touched.
let audio;
for (const gesture of ["click", "keyup"]) {
  addEventListener(gesture, () => (audio ??= new AudioContext()).resume(), { capture: true });
}

export function ring(call, { sound, vibration }) {
  if (!audio) return;
  if (vibration) navigator.vibrate?.(CALLS[call].buzz);
  if (sound) CALLS[call].notes.forEach((pitch, index) => play(pitch, audio.currentTime + index * NOTE_SECONDS));
}

function play(frequency, at) {
  const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
  volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.2, at + 0.01).exponentialRampToValueAtTime(0.001, at + 0.4);
  tone.connect(volume).connect(audio.destination);
  tone.start(at);
  tone.stop(at + 0.4);
}

/** What waits for the player's answer, other than a turn. */
function question({ view, standing, now }) {
  if (!view) return null;
  if (myHeldSeat(view)) return "Take your seat";
  if (owesRebuy(view, now)) return "Rebuy to stay in";
  return standing?.deal?.shares.some(({ yours, accepted }) => yours && !accepted) ? "A deal is on offer" : null;
}

/** Returns a function to call with every state. A turn rings as it begins, and again as its time runs low. */
export function turnAlerts(page) {
  let called, asked, title, timer;

  function hurry() {
    ring("hurry", page.state.preferences);
    say(`${HURRY_SECONDS} seconds left of your turn.`);
  }

  return (state) => {
    const { view, now, name, roomName, otherTables } = state;
    const owed = owesMove(state) && !state.advance && decisionOf(view);
    if (owed !== called) {
      called = owed;
      clearTimeout(timer);
      if (owed) ring("turn", state.preferences);
      const untilHurry = owed && view.hand.turn_ends - now - HURRY_SECONDS * 1000;
      if (untilHurry > 0) timer = setTimeout(hurry, untilHurry);
    }
    const asking = question(state);
    if (asking && asking !== asked) {
      ring("turn", state.preferences);
      say(`${asking}.`);
    }
    asked = asking;
    const elsewhere = otherTables.find(({ turn }) => turn);
    const call = owed ? "Your turn" : (asking ?? (elsewhere && `Your turn at ${elsewhere.name}`));
    const wanted = [call, view?.table.name ?? name, roomName].filter(Boolean).join(" · ");
    if (wanted !== title) document.title = title = wanted;
  };
}
