// The table page's entry point: connects the socket, the state and the components.

import { pageData } from "../../casino/page_data.js";
import { keepAwake } from "../../casino/wake_lock.js";
import { chatFor, initialChat } from "../../chat/chat.js";
import { actionsFor } from "./actions.js";
import { withConnection } from "./commands.js";
import { tablePage } from "./components/table_page.js";
import { render } from "./dom.js";
import { Entrant } from "./tournament_entrant.js";
import { Verifier } from "./fairness/verifier.js";
import { withAnimation } from "./interaction/animation.js";
import { keepingFocus } from "./interaction/focus.js";
import { PlaySession } from "./interaction/play_session.js";
import { announceChanges } from "./interaction/screen_reader.js";
import { listenForKeys } from "./interaction/shortcuts.js";
import { controlsChange, guardTaps } from "./interaction/tap_guard.js";
import { turnAlerts } from "./interaction/turn_alerts.js";
import { applyPreferences, loadPreferences, PREFERENCES_KEY } from "./preferences.js";
import { TableSocket } from "./socket.js";
import { initialState, missedTurnNotice, noticeFor, withView } from "./state.js";

const TICK_MS = 250;
const PING_MS = 10_000;
const root = document.getElementById("room");
const { name, roomName, lobby, limitsUrl, chipsUrl, viewer } = root.dataset;

const page = {
  state: {
    ...initialState,
    name,
    roomName,
    lobby,
    limitsUrl,
    chipsUrl,
    chat: initialChat,
    preferences: loadPreferences(),
    timePlayed: pageData("play-session"),
    inTournament: "entrant" in root.dataset,
  },
  change(fields) {
    page.state = { ...page.state, ...fields };
    draw();
  },
};

const socket = new TableSocket(root.dataset.tableId, {
  onConnection(connection) {
    page.change({ ...withConnection(page.state, connection), latency: null });
    if (connection !== "live") return;
    queueMicrotask(actions.chat.listen);
    socket.ping();
  },
  onLatency: (latency) => page.change({ latency }),
  onLine: (line) => actions.chat.receive(line),
  onView(sent) {
    const view = { ...(entrant?.update(sent) ?? sent), viewer };
    const before = page.state;
    const notice = noticeFor(before, view, socket.now);
    const guard = controlsChange(before.view, view) && guardTaps(page);
    withAnimation(
      before.view,
      view,
      () => page.change({ ...withView(before, view), ...guard, checks: verifier.update(view) }),
    );
    announceChanges(before, page.state);
    actions.actInAdvance();
    actions.notify(notice);
    actions.notify(missedTurnNotice(before.view, view), "move");
    if (view.table.kind === "cash" && !view.you && (!before.view || before.view.you)) {
      actions.explainNoSeat(before.view);
    }
  },
});

const verifier = new Verifier(root.dataset.scope, socket);
const actions = actionsFor(page, socket, verifier);
actions.chat = chatFor(page, socket);
const entrant = page.state.inTournament ? new Entrant(page, actions) : null;
if (document.getElementById("practice-again")) {
  import("../../practice/coach.js").then(({ Coach }) => page.change({ coach: new Coach(page, socket) }));
}
const playSession = new PlaySession(page, root.dataset.ownPlay);
const alertTurn = turnAlerts(page);
actions.showOptions = () => (actions.open({ kind: "options" }), playSession.refresh());

function draw() {
  const { view, removedUntil } = page.state;
  const { now } = socket;
  const state = { ...page.state, now, view: view && { ...view, removed: removedUntil > now } };
  applyPreferences(state.preferences);
  keepingFocus(() => {
    render(root, tablePage(state, actions));
    const modal = root.querySelector("dialog");
    if (state.dialog && !modal.open) modal.showModal();
    if (!state.dialog && modal.open) modal.close();
  });
  alertTurn(state);
  keepAwake(state.connection !== "gone" && state.view?.table.status !== "closed"); // a locked phone misses its turn
}

setInterval(() => {
  const { view, removedUntil } = page.state;
  const counting = view?.hand?.turn_ends || view?.you?.stands_at || entrant || view?.held || removedUntil;
  if (removedUntil && removedUntil <= socket.now) page.change({ removedUntil: 0 });
  if (!document.hidden && counting) draw();
}, TICK_MS);
setInterval(() => document.hidden || socket.ping(), PING_MS);
addEventListener("storage", ({ key }) => key === PREFERENCES_KEY && page.change({ preferences: loadPreferences() }));
listenForKeys(page, actions);
draw();
