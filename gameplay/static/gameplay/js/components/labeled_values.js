import { h } from "../dom.js";

/** A row of labeled values. */
export const figures = (pairs) =>
  h(
    "dl.figures",
    {},
    Object.entries(pairs).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
