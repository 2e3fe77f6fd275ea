// The boxes for acting in advance. Each stands where the button of the same meaning will.

import { h } from "../dom.js";
import { isMyTurn } from "../facts.js";
import { advanceOffer } from "../feel/advance.js";
import { chips } from "../words.js";

export function advanceBoxes({ view, advance }, { tick }) {
  const offer = !isMyTurn(view) && view.table.status !== "frozen" && advanceOffer(view);
  if (!offer) return null;
  const box = (kind, key, label) => {
    const onchange = ({ target }) => tick(target.checked ? { ...offer, kind } : null);
    const checked = advance?.kind === kind;
    return h("label.tick", {}, h("input", { type: "checkbox", checked, onchange, "aria-keyshortcuts": key }), label);
  };
  return h(
    "div.advance",
    { role: "group", "aria-label": "Act in advance" },
    box("fold", "F", offer.price ? "Fold" : "Check or fold"),
    box("call", "C", offer.price ? `Call ${chips(offer.price)}` : "Check"),
  );
}
