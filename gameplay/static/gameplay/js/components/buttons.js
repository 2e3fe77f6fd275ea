import { h } from "../dom.js";
import { isMyTurn } from "../selectors.js";
import { symbol } from "./graphics.js";

/** `look` is one or more classes from buttons.css, as in "big.gold". */
export const button = (look, onclick, label, props) =>
  h(`button.btn.${look}`, { type: "button", onclick, ...props }, label);

/** An icon button. Its label shows only on wide screens. */
export const toolButton = (icon, label, onclick, props) =>
  h(
    `button.tool.tool-${icon}`,
    { type: "button", "aria-label": label, onclick, ...props },
    symbol(icon),
    h("span", {}, label),
  );

/** The header of a panel that covers the table. On the player's turn it has a button that closes the panel. */
export const panelHeader = (view, heading, closeLabel, close) =>
  h(
    "header",
    {},
    heading,
    isMyTurn(view) && button("small.gold.back-to-turn", close, "Your turn"),
    toolButton("close", closeLabel, close),
  );

export const twoLines = (first, second) => [h("span", {}, first), " ", h("small", {}, second)];
