// Joins the socket, the state and the views.

import { chatFor, noChat } from "../../chat/chat.js";
import { actionsFor } from "./actions.js";
import { render } from "./dom.js";
import { Entrant } from "./entrant.js";
import { isMyTurn } from "./facts.js";
import { Witness } from "./fair/witness.js";
import { TableSocket } from "./socket.js";
import { initialState, newsIn, withView } from "./state.js";
import { room } from "./view/room.js";

const TICK_MS = 250;
const root = document.getElementById("room");

const page = {
  state: { ...initialState, chat: noChat, name: root.dataset.name, lobby: root.dataset.lobby, inTournament: "entrant" in root.dataset },
  change(fields) {
    page.state = { ...page.state, ...fields };
    draw();
  },
};

const socket = new TableSocket(root.dataset.socket, {
  onConnection(connection) {
    page.change({ connection });
    if (connection === "live") queueMicrotask(actions.chat.listen);
  },
  onLine: (line) => actions.chat.hear(line),
  onView(sent) {
    const view = entrant?.see(sent) ?? sent;
    const news = newsIn(page.state, view, socket.now);
    page.change({ ...withView(page.state, { ...view, viewer: root.dataset.viewer }), checks: witness.see(view) });
    if (news) actions.notify(news);
  },
});

const witness = new Witness(root.dataset.scope, socket);
const actions = actionsFor(page, socket, witness);
actions.chat = chatFor(page, socket);
const entrant = page.state.inTournament ? new Entrant(page, actions, root.dataset.entrant) : null;

function draw() {
  const { view, name, dialog } = page.state;
  render(root, room({ ...page.state, now: socket.now }, actions));

  const modal = root.querySelector("dialog");
  if (dialog && !modal.open) modal.showModal();
  if (!dialog && modal.open) modal.close();

  const title = `${isMyTurn(view) ? "Your turn · " : ""}${view?.table.name ?? name} · Steelwheel`;
  if (document.title !== title) document.title = title;
}

setInterval(() => {
  const { view } = page.state;
  if (!document.hidden && (view?.hand?.turn_ends || view?.you?.stands_at || entrant || view?.held)) draw();
}, TICK_MS);
addEventListener("keydown", ({ key }) => key === "Escape" && (actions.showLog(false), actions.chat.open(false)));
draw();
