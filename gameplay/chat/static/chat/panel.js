// The chat's panel, its button in the bar, and the floor's banners.

import { button, panelHeader, toolButton } from "../gameplay/js/components/buttons.js";
import { h } from "../gameplay/js/dom.js";
import { focusChat } from "../gameplay/js/interaction/focus.js";

const MAX_LENGTH = 200;

export const chatTool = (chat, { open }) =>
  toolButton("chat", chat.unread ? `Chat, ${chat.unread} unread` : "Chat", () => open(!chat.open), {
    "aria-expanded": chat.open,
    "data-unread": chat.unread > 0,
  });

export const floorBanners = ({ chat, now }, { dismiss }) =>
  chat.lines
    .filter(({ id, until }) => until > now && !chat.dismissed.includes(id))
    .slice(-2)
    .map(({ id, text }) =>
      h(
        "p.banner.floor",
        { key: id },
        h("bdi", {}, text),
        toolButton("close", "Dismiss the announcement", () => dismiss(id)),
      )
    );

export function chatPanel({ chat, view }, actions) {
  return [
    chat.open && h("div.scrim.chat-scrim", { onclick: () => actions.open(false) }),
    h(
      "aside.log.chat",
      { "aria-label": "Chat", "data-open": chat.open },
      panelHeader(view, h("h2", {}, "Chat"), "Close the chat", () => actions.open(false)),
      h(
        "div.scroller",
        { tabindex: 0 },
        h(
          "div",
          { role: "log", "aria-label": "Messages" },
          chat.lines.map((line) => messageRow(line, chat, view, actions)),
        ),
        !chat.lines.length && h("p.note", {}, "Nobody has said anything yet."),
      ),
      chat.muted.length > 0 &&
        h(
          "div.muted",
          {},
          chat.muted.map((name) => button("small", () => actions.mute(name, false), `Unmute ${name}`, { key: name })),
        ),
      chat.error && h("p.problem", { role: "alert" }, chat.error),
      view?.you?.seat ? form(chat, actions) : h("p.note.rail", {}, "Players with a seat can chat."),
    ),
  ];
}

function messageRow({ id, name, text }, { picked }, view, { pick, mute }) {
  if (!name) return h("p.chat-message.floor", { key: id }, h("b", {}, "The floor"), " ", h("bdi", {}, text));
  const who = name === view?.viewer
    ? h("b.own", {}, name)
    : h("button.who", { type: "button", "aria-expanded": picked === id, onclick: () => pick(id) }, name);
  const offer = picked === id && button("small", () => mute(name, true), `Mute ${name}`);
  return h("p.chat-message", { key: id }, who, " ", h("bdi", {}, text), offer);
}

const form = ({ draft }, { say, type }) =>
  h(
    "form",
    { onsubmit: (event) => (event.preventDefault(), focusChat(), say()) },
    h("input", {
      type: "text",
      value: draft,
      maxlength: MAX_LENGTH,
      placeholder: "Say something",
      "aria-label": "Message",
      autocomplete: "off",
      enterkeyhint: "send",
      oninput: ({ target }) => type(target.value),
    }),
    h("button.btn.small", {}, "Send"),
  );
