// What this browser remembers of how its player likes the table.

export const PREFERENCES_KEY = "preferences";
const DEFAULTS = {
  sound: true,
  vibration: true,
  sorted: true,
  fourColours: false,
  confirmFold: true,
  tapGuard: true,
  shortcuts: true,
  reminded: 0, // the last hour of play whose reminder was put away, as a time
};

/** The storage may be switched off, and then a choice lasts as long as the page. */
export function loadPreferences() {
  try {
    return { ...DEFAULTS, ...JSON.parse(localStorage.getItem(PREFERENCES_KEY)) };
  } catch {
    return DEFAULTS;
  }
}

export function savePreferences(preferences) {
  try {
    localStorage.setItem(PREFERENCES_KEY, JSON.stringify(preferences));
  } catch {}
}

/** For those that the style sheets carry out. */
export function applyPreferences({ fourColours, shortcuts }) {
  document.documentElement.toggleAttribute("data-four-colours", fourColours);
  document.documentElement.toggleAttribute("data-shortcuts", shortcuts);
}
