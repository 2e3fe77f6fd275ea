// A finger already on its way must not press whatever has just appeared under it.

import { decisionOf, isMyTurn } from "../facts.js";
import { advanceOffer } from "./advance.js";

const SETTLE_MS = 400;
let timer;

const controlsIn = (view) =>
  isMyTurn(view) ? decisionOf(view) : JSON.stringify([view?.hand?.number, view?.hand?.street, advanceOffer(view)]);

export const controlsChange = (before, view) => Boolean(view.you) && controlsIn(view) !== controlsIn(before);

/** The fields to add to a change that alters the dock's controls. They deafen it for a moment. */
export function settle(page) {
  if (!page.state.preferences.tapGuard) return {};
  clearTimeout(timer);
  timer = setTimeout(() => page.change({ settling: false }), SETTLE_MS);
  return { settling: true };
}
