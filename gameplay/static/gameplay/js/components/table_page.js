// The whole page, as a function of the state.

import { chatPanel, chatTool, floorBanners } from "../../../chat/panel.js";
import { h } from "../dom.js";
import { chips } from "../format.js";
import { changesFrom, currentTerms, fixedBets, limit, listChanges, shortFee } from "../terms.js";
import { VARIANTS } from "../variants.js";
import { actionPanel } from "./action_panel.js";
import { toolButton } from "./buttons.js";
import { dealBadge } from "./deal_check.js";
import { dialog } from "./dialogs.js";
import { felt } from "./felt.js";
import { symbol } from "./graphics.js";
import { handLog } from "./hand_log.js";
import { connectionIndicator, optionsButton } from "./options.js";
import { reminder, tableLinks } from "./play_session.js";
import { seatLine } from "./seat_status.js";
import { tournamentBar } from "./tournament.js";
import { waitingCommands } from "./waiting_commands.js";

export function tablePage(state, actions) {
  const { view, now, discards, notices, preferences } = state;
  const controls = {
    discards,
    sorted: preferences.sorted,
    toggleDiscard: actions.toggleDiscard,
    takeSeat: actions.offerChips,
  };
  return [
    h(
      "div.top",
      {},
      h("a.btn.gold.skip", { href: "#action-panel" }, "Skip to your actions"),
      bar(state, actions),
      tableLinks(state),
      reminder(state, actions),
      seatLine(state, actions),
    ),
    state.inTournament && tournamentBar(state, actions),
    h(
      "main.play",
      { "data-connection": state.connection },
      h(
        "div.stage",
        {},
        dealBadge(state, actions),
        connectionIndicator(state),
        optionsButton(actions),
        view ? felt(view, now, controls) : h("div.table-area", {}, h("div.felt")),
        h(
          "div.banners",
          { role: "status" },
          banner(state),
          floorBanners(state, actions.chat),
          waitingCommands(state),
          Object.values(notices).map((notice) => notice && h("p.banner", { key: notice }, notice)),
        ),
      ),
      actionPanel(state, actions),
    ),
    handLog(state, actions),
    chatPanel(state, actions.chat),
    dialog(state, actions),
  ];
}

function bar({ view, name, roomName, lobby, hands, logOpen, chat }, { open, showLog, chat: chatActions }) {
  const table = view?.table;
  const last = hands.findLast(({ hand }) => hand.result);
  return h(
    "header.bar",
    {},
    h(
      "a.tool",
      { href: lobby, "aria-label": `Lobby of ${roomName}` },
      symbol("back"),
      h("span.room-name", {}, roomName),
    ),
    h(
      "div.title",
      {},
      h("h1", {}, table?.name ?? name),
      view && [stakes({ ...table, ...currentTerms(view) }), nextStakes(view)],
    ),
    toolButton("rewind", "Last hand", () => open({ kind: "result", view: last }), { disabled: !last }),
    toolButton("lines", "Hand log", () => showLog(!logOpen), { "aria-expanded": logOpen }),
    chatTool(chat, chatActions),
    toolButton("info", "Rules", () => open({ kind: "rules" }), { disabled: !view }),
    view?.you &&
      toolButton(
        "person",
        "Your seat",
        () => open({ kind: view.table.kind === "tournament" ? "entry" : "seat", aboutSeat: true }),
      ),
  );
}

function stakes(table) {
  const { name, short_name: short } = VARIANTS[table.game];
  const ante = `Ante ${chips(table.ante)}`;
  const limited = table.limit !== "no_limit" && limit(table);
  const line = (look, ...parts) => h(look, {}, parts.filter(Boolean).join(" · "));
  const brief = line("p.brief", short, table.big_bet ? fixedBets(table) : limited || ante);
  if (table.kind === "tournament") {
    const least = !table.big_bet && `Min. bet ${chips(table.min_bet)}`;
    return limited ? [brief, line("p.full", short, limited, ante, least)] : line("p", short, ante, least);
  }
  if (table.paused && table.status === "open") return h("p.closing", {}, "Paused: no new hands");
  if (table.status === "closing") return h("p.closing", {}, "Closing after this hand");
  return [brief, line("p.full", name, limited, ante, shortFee(table))];
}

function nextStakes(view) {
  const changes = changesFrom(currentTerms(view), view);
  return changes.length > 0 && h("p.next", {}, `Next: ${listChanges(changes)}`);
}

function banner({ connection, lobby }) {
  switch (connection) {
    case "connecting":
      return h("p.banner.busy", {}, "Connecting…");
    case "reconnecting":
      return h("p.banner.busy", {}, "Connection lost. Reconnecting…");
    case "signed-out":
    case "out-of-date":
      return h("p.banner.busy", {}, "You have been signed out.");
    case "gone":
      return h("p.banner", {}, "This table is gone, or is private. ", h("a", { href: lobby }, "Back to the lobby"));
  }
}
