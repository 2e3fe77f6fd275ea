// One player: cards, name plate, clock and what they last did.

import { h } from "../dom.js";
import { capitalize, chips, shortChips } from "../format.js";
import { actionsOf, canPickDiscards, clockOf, isRunning } from "../selectors.js";
import { card, cardName, faceDownCards, faceUpCards } from "./graphics.js";

const STATUSES = { sitting_out: "Sitting out", leaving: "Leaving" };

export function seat(view, number, now, position, controls) {
  const player = view.seats[number];
  const mine = view.you?.seat === number;
  const clock = clockOf(view, number, now);
  return h(
    "div.seat",
    {
      ...position,
      role: "group",
      "aria-label": `Seat ${number}${mine ? ", yours" : ""}`,
      "data-acting": Boolean(clock),
      "data-won": player.won > 0,
      "data-out": player.hand ? player.hand === "folded" : Boolean(view.hand) || player.status !== "playing",
    },
    mine ? ownCards(view, controls) : theirCards(view, player),
    h(
      "div.plate",
      {},
      avatar(player.name),
      h("bdi.name", { "--ems": emsOf(player.name) }, player.name),
      h("span.stack", {}, player.hand === "all_in" && isRunning(view) ? "All-in" : chips(player.stack)),
      player.bot && h("span.bot", {}, "Bot"),
      view.tournament?.bounty &&
        h(
          "span.bounty",
          { role: "img", "aria-label": `Bounty ${chips(view.tournament.bounty)}` },
          shortChips(view.tournament.bounty),
        ),
      view.hand?.button === number && h("span.button", { role: "img", "aria-label": "Dealer button" }, "D"),
      clock &&
        h("span.turn-timer", { key: view.hand.turn, "data-bank": clock.inBank, "--share": clock.share.toFixed(3) }),
    ),
    h("div.tags", {}, tags(view, number, clock)),
    !mine && player.high && h("div.shown-hand-name", {}, shownHandName(player)),
  );
}

const ruler = document.createElement("canvas").getContext("2d");
const RULER_PX = 11; // about a name's size on a phone, since some fonts are wider when small
ruler.font = `${RULER_PX}px ${getComputedStyle(document.body).fontFamily}`;

/** A name's width in ems, from which seats.css takes a size at which all of it shows. Digits are as wide as a zero. */
const emsOf = (name) => (ruler.measureText(name.replace(/\d/g, "0")).width / RULER_PX).toFixed(2);

function avatar(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
  return h("span.avatar", { "aria-hidden": true, "--hue": hue }, letters[0].toUpperCase());
}

function theirCards(view, player) {
  if (player.cards) return faceUpCards(player.cards);
  return player.hand && player.hand !== "folded" && faceDownCards(view.hand?.number);
}

const sortRank = (code) => (code === "Jk" ? 52 : 4 * "23456789TJQKA".indexOf(code[0]) + "cdhs".indexOf(code[1]));

/** Sorted, they run from the joker and the aces down, as at a showdown. */
export const ownOrder = (cards, sorted) => (sorted ? [...cards].sort((a, b) => sortRank(b) - sortRank(a)) : cards);

function ownCards(view, { discards = [], sorted, toggleDiscard }) {
  if (!view.you.cards) return null;
  const picking = Boolean(toggleDiscard) && canPickDiscards(view);
  const slot = (code, index) => {
    const picked = discards.includes(code);
    const props = { key: code, type: "button", disabled: !picking, onclick: () => toggleDiscard(code) };
    const pickable = picking &&
      { "aria-pressed": picked, "aria-label": `Discard ${cardName(code)}`, "aria-keyshortcuts": index + 1 };
    return h("button.slot", { ...props, ...pickable }, card(code), picked && h("span.mark", {}, "Discard"));
  };
  return h("div.cards.own", { key: view.hand?.number }, ownOrder(view.you.cards, sorted).map(slot));
}

/** Names a shown hand's high, its low or both, as it plays. */
function shownHandName({ high, low, qualifies, declaration }) {
  const playsLow = declaration ? declaration !== "high" : qualifies;
  return [declaration !== "low" && h("span", {}, capitalize(high)), playsLow && h("span", {}, capitalize(low))];
}

const tag = (kind, text) => h("span.tag", { key: kind, "data-kind": kind }, text);

/** At most two, which is what fits. */
function tags(view, number, clock) {
  const player = view.seats[number];
  const label = view.table.kind === "tournament" && player.status === "sitting_out" ? "Away" : STATUSES[player.status];
  const status = label && tag("quiet", label);
  if (!player.hand || !view.hand) return status || (view.hand && tag("quiet", "Next hand"));
  if (player.hand === "folded") return status || tag("quiet", "Folded");
  if (view.hand.result) return outcome(view.hand.result, number, player) || status;
  const drew = player.drew !== undefined && tag("drew", player.drew ? `Drew ${player.drew}` : "Pat");
  if (clock) return [clock.inBank ? tag("bank", `Bank ${clock.seconds}`) : tag("clock", `${clock.seconds}s`), drew];
  if (player.declared) return [tag("declared", "Declared"), drew];
  const last = actionsOf(view.hand).findLast((action) => action.seat === number && action.street === view.hand.street);
  return [last && last.kind !== "draw" && tag(last.kind, capitalize(last.kind)), drew];
}

function outcome(result, number, { won, declaration }) {
  if (won > 0) {
    const awards = result.pots.flatMap((pot) => pot.awards).filter((award) => award.seat === number);
    const halves = new Set(awards.map((award) => award.half).filter((half) => half !== "uncontested"));
    const [half = "wins"] = halves.size > 1 ? ["both"] : halves;
    return tag(`won-${half}`, `${capitalize(half)} +${chips(won)}`);
  }
  if (result.pots.some((pot) => pot.failed?.includes(number))) return tag("failed", "Both: failed");
  return declaration && tag("declared", `Declared ${declaration}`);
}
