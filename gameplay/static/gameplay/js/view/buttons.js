import { h } from "../dom.js";
import { isMyTurn } from "../facts.js";
import { symbol } from "./pieces.js";

/** `look` is one or more classes from buttons.css, as in "big.gold". */
export const button = (look, onclick, label, props) =>
  h(`button.btn.${look}`, { type: "button", onclick, ...props }, label);

/** Its label shows only where there is room. */
export const tool = (icon, label, onclick, props) =>
  h(
    `button.tool.tool-${icon}`,
    { type: "button", "aria-label": label, onclick, ...props },
    symbol(icon),
    h("span", {}, label),
  );

/** The top of a panel that covers the table. It calls the player back when the turn is theirs. */
export const panelHeader = (view, heading, closeLabel, close) =>
  h(
    "header",
    {},
    heading,
    isMyTurn(view) && button("small.gold.recall", close, "Your turn"),
    tool("close", closeLabel, close),
  );

export const twoLines = (first, second) => [h("span", {}, first), " ", h("small", {}, second)];
