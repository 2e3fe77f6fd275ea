// The commands that the room has not answered yet.

import { h } from "../dom.js";
import { button } from "./buttons.js";

/** Once a command has left the page it may have counted, so only an unsent one can be canceled. */
export const waitingCommands = ({ waiting }) =>
  waiting.map(({ name, sent, reason, cancel }) =>
    h(
      "p.banner.waiting",
      {},
      `${name} ${sent ? "is not confirmed yet" : "has not been sent yet"}.`,
      reason && ` ${reason}`,
      !sent && button("small", cancel, "Cancel"),
    )
  );
