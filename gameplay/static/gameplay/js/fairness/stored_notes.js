// What this browser saw and sent before each deal. It outlives a reload, and all of a player's tabs share it.

const PREFIX = "deal/";
const KEPT = 2_000;

/** `scope` names the player and the table. Where storage is refused or full, the notes last as long as the page. */
export function noteStore(scope) {
  const unsaved = new Map();
  const keyOf = (hand) => `${PREFIX}${scope}/${hand}`;
  const read = (hand) => unsaved.get(hand) ?? ignoringErrors(() => JSON.parse(localStorage.getItem(keyOf(hand)))) ?? {};

  function write(hand, fields) {
    const note = { at: Date.now(), ...read(hand), ...fields };
    const saved = ignoringErrors(() => localStorage.setItem(keyOf(hand), JSON.stringify(note)) ?? true);
    if (saved) unsaved.delete(hand);
    else unsaved.set(hand, note);
    return note;
  }

  ignoringErrors(forgetOldest);
  return { read, write };
}

function forgetOldest() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  if (keys.length <= KEPT) return;
  const dated = keys.map((key) => [JSON.parse(localStorage.getItem(key)).at, key]);
  for (const [, key] of dated.sort(([a], [b]) => b - a).slice(KEPT)) localStorage.removeItem(key);
}

function ignoringErrors(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
