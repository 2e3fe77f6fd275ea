// Draws the rules' examples with the table's own cards.

import { render } from "../gameplay/js/dom.js";
import { faces } from "../gameplay/js/view/pieces.js";

for (const example of document.querySelectorAll("[data-cards]")) {
  render(example, faces(example.dataset.cards.split(" ")));
}
