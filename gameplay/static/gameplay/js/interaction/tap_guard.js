// Ignores taps briefly after the controls change, so that a tap meant for an old button does not press a new one.

import { decisionOf, isMyTurn } from "../selectors.js";
import { nextTerms } from "../terms.js";
import { advanceOffer } from "./advance_action.js";

const GUARD_MS = 400;
let timer;

const termsToAccept = (view) => view?.you?.agreed && nextTerms(view);

const controlsIn = (view) =>
  isMyTurn(view)
    ? decisionOf(view)
    : JSON.stringify([view?.hand?.number, view?.hand?.street, advanceOffer(view), termsToAccept(view)]);

export const controlsChange = (before, view) => Boolean(view.you) && controlsIn(view) !== controlsIn(before);

/** Starts ignoring taps, and returns the state fields to add to the change. */
export function guardTaps(page) {
  if (!page.state.preferences.tapGuard) return {};
  clearTimeout(timer);
  timer = setTimeout(() => page.change({ ignoringTaps: false }), GUARD_MS);
  return { ignoringTaps: true };
}
