// Checks a finished hand's proof against what the browser noted before the deal.

import { commitmentOf, fingerprintOf, orderOf, positionsOf, sealOf } from "./scheme.js";

/**
 * `verdict` is one of those in components/deal_check.js. A failure also has its `fault`, and any other verdict has how many cards
 * were `opened` and `reshuffled`, how many `seeds` were used and `withheld`, and the deal's `fingerprint`.
 */
export function check(view, note) {
  const hand = view.hand.number;
  try {
    return { hand, ...verify(view, note) };
  } catch {
    return { hand, verdict: "failed", fault: "proof" };
  }
}

function verify(view, note) {
  const { seat, cards, proof } = view.you;
  const seal = sealOf(proof);
  const positions = positionsOf(orderOf(seal, proof.seeds), seat, drawsIn(view));
  const opened = proof.cards.match(/../g);
  const kept = 5 - (view.seats[seat].drew ?? 0);
  const seeded = Boolean(note.seed) && proof.seeds[note.seat] === note.seed;

  const faults = {
    changed: () => note.changed || (note.commitment && note.commitment !== proof.commitment),
    seal: () => (note.seal || seeded) && note.seal !== seal,
    proof: () => commitmentOf(positions, proof) !== proof.commitment,
    cards: () =>
      new Set(cards).size !== 5 ||
      [...(note.dealt ?? []), ...cards.slice(0, kept)].some((card) => !opened.slice(0, 5).includes(card)) ||
      opened.slice(5).some((card, index) => card !== cards[kept + index]),
  };
  const fault = Object.keys(faults).find((name) => faults[name]());
  if (fault) return { verdict: "failed", fault };

  const reshuffled = 10 - kept - opened.length;
  return {
    verdict: seeded ? (reshuffled ? "reshuffled" : "verified") : withoutSeed(note),
    opened: opened.length,
    reshuffled,
    seeds: Object.keys(proof.seeds).length,
    withheld: Object.keys(proof.withheld).length,
    fingerprint: fingerprintOf(seal),
  };
}

function withoutSeed({ commitment, pledged, revealed }) {
  if (pledged && revealed) return "dropped";
  return commitment ? "unseeded" : "unrecorded";
}

/** Each seat that was dealt in and how many cards it drew, from the left of the button. */
function drawsIn({ seats, hand }) {
  const draws = Object.entries(seats).flatMap((
    [number, seat],
  ) => (seat.hand ? [[Number(number), seat.drew ?? 0]] : []));
  return [...draws.filter(([seat]) => seat > hand.button), ...draws.filter(([seat]) => seat <= hand.button)];
}
