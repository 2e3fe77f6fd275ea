// Draws the rules' examples with the table's own cards.

import { faceUpCards } from "../gameplay/js/components/graphics.js";
import { render } from "../gameplay/js/dom.js";

for (const example of document.querySelectorAll("[data-cards]")) {
  render(example, faceUpCards(example.dataset.cards.split(" ")));
}
