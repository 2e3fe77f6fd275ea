// Joins the socket, the state and the views.

import { chatFor, noChat } from "../../chat/chat.js";
import { actionsFor } from "./actions.js";
import { render } from "./dom.js";
import { Entrant } from "./entrant.js";
import { Witness } from "./fair/witness.js";
import { turnAlerts } from "./feel/alerts.js";
import { keepingFocus } from "./feel/focus.js";
import { controlsChange, settle } from "./feel/guard.js";
import { withMotion } from "./feel/motion.js";
import { narrate } from "./feel/narrator.js";
import { OwnPlay } from "./feel/own-play.js";
import { listenForKeys } from "./feel/shortcuts.js";
import { PREFERENCES_KEY, applyPreferences, loadPreferences } from "./preferences.js";
import { TableSocket } from "./socket.js";
import { initialState, newsIn, withView } from "./state.js";
import { room } from "./view/room.js";

const TICK_MS = 250;
const PING_MS = 10_000;
const root = document.getElementById("room");
const { name, roomName, lobby, limitsUrl, viewer } = root.dataset;

const page = {
  state: {
    ...initialState,
    name,
    roomName,
    lobby,
    limitsUrl,
    chat: noChat,
    preferences: loadPreferences(),
    inTournament: "entrant" in root.dataset,
  },
  change(fields) {
    page.state = { ...page.state, ...fields };
    draw();
  },
};

const socket = new TableSocket(root.dataset.tableId, {
  onConnection(connection) {
    page.change({ connection, latency: null });
    if (connection !== "live") return;
    queueMicrotask(actions.chat.listen);
    socket.ping();
  },
  onLatency: (latency) => page.change({ latency }),
  onLine: (line) => actions.chat.hear(line),
  onView(sent) {
    const view = { ...(entrant?.see(sent) ?? sent), viewer };
    const before = page.state;
    const news = newsIn(before, view, socket.now);
    const guard = controlsChange(before.view, view) && settle(page);
    withMotion(before.view, view, () => page.change({ ...withView(before, view), ...guard, checks: witness.see(view) }));
    narrate(before, page.state);
    actions.actInAdvance();
    if (news) actions.notify(news);
    if (before.view && before.view.you?.seat !== view.you?.seat) ownPlay.ask();
  },
});

const witness = new Witness(root.dataset.scope, socket);
const actions = actionsFor(page, socket, witness);
actions.chat = chatFor(page, socket);
const entrant = page.state.inTournament ? new Entrant(page, actions, root.dataset.entrant) : null;
if (document.forms.practise) import("../../practice/coach.js").then(({ Coach }) => page.change({ coach: new Coach(page, socket) }));
const ownPlay = new OwnPlay(page, root.dataset.ownPlay);
const alertTurn = turnAlerts(page);
actions.showOptions = () => (actions.open({ kind: "options" }), ownPlay.ask());

function draw() {
  const state = { ...page.state, now: socket.now };
  applyPreferences(state.preferences);
  keepingFocus(() => {
    render(root, room(state, actions));
    const modal = root.querySelector("dialog");
    if (state.dialog && !modal.open) modal.showModal();
    if (!state.dialog && modal.open) modal.close();
  });
  alertTurn(state);
}

setInterval(() => {
  const { view } = page.state;
  if (!document.hidden && (view?.hand?.turn_ends || view?.you?.stands_at || entrant || view?.held)) draw();
}, TICK_MS);
setInterval(() => document.hidden || socket.ping(), PING_MS);
for (const change of ["offline", "online"]) addEventListener(change, () => socket.reconnect());
document.addEventListener("visibilitychange", () => document.hidden || socket.wake());
addEventListener("storage", ({ key }) => key === PREFERENCES_KEY && page.change({ preferences: loadPreferences() }));
listenForKeys(page, actions);
draw();
