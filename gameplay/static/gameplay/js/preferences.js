// The player's table preferences, stored in this browser.

export const PREFERENCES_KEY = "preferences";
const DEFAULTS = {
  sound: true,
  vibration: true,
  sorted: true,
  fourColours: false, // as browsers have stored it
  confirmFold: true,
  tapGuard: true,
  shortcuts: true,
  reminded: 0, // when the last dismissed hourly reminder was due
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
  } catch {
    // Storage is off or full.
  }
}

/** Sets the attributes that the style sheets read. */
export function applyPreferences({ fourColours, shortcuts }) {
  document.documentElement.toggleAttribute("data-four-colors", fourColours);
  document.documentElement.toggleAttribute("data-shortcuts", shortcuts);
}
