// The checkboxes for acting in advance. Each is placed where the matching button will appear.

import { h } from "../dom.js";
import { chips } from "../format.js";
import { advanceOffer } from "../interaction/advance_action.js";
import { isMyTurn } from "../selectors.js";

export function advanceBoxes({ view, advance }, { setAdvance }) {
  const offer = !isMyTurn(view) && view.table.status !== "frozen" && advanceOffer(view);
  if (!offer) return null;
  const box = (kind, key, label) => {
    const onchange = ({ target }) => setAdvance(target.checked ? { ...offer, kind } : null);
    const checked = advance?.kind === kind;
    return h(
      "label.check-field",
      {},
      h("input", { type: "checkbox", checked, onchange, "aria-keyshortcuts": key }),
      label,
    );
  };
  return h(
    "div.advance",
    { role: "group", "aria-label": "Act in advance" },
    box("fold", "F", offer.price ? "Fold" : "Check or fold"),
    box("call", "C", offer.price ? `Call ${chips(offer.price)}` : "Check"),
  );
}
