// A tournament's dialogs. Each gives a title, and then its content.

import { h } from "../dom.js";
import { chips, minutes, ordinal } from "../format.js";
import { ENDED_STATUSES, mustRebuy, mySeat } from "../selectors.js";
import { button, twoLines } from "./buttons.js";
import { figures } from "./labeled_values.js";
import { waysToGet } from "./short_of_chips.js";
import { finishText, PURCHASES } from "./tournament.js";

const METHODS = {
  icm: ["By ICM", "Each stack gets what it can expect to win."],
  chips: ["By chips", "The lowest prize for everyone, and the rest by stacks."],
  equal: ["Equally", "The same for everyone."],
};

export const TOURNAMENT_DIALOGS = { entry: entryMenu, purchase, propose, shares, ending };

const problem = (text) => text && h("p.problem", { role: "alert" }, text);

function entryMenu({ view, participation }, { offer, open, changeSeat }) {
  const option = (onclick, ...lines) => button("option", onclick, twoLines(...lines));
  return [
    "Your seat",
    Object.entries(participation?.offers ?? {}).map(([name, each]) =>
      option(() => offer(name), PURCHASES[name], `${chips(each.chips)} chips for ${chips(each.price)}.`)
    ),
    participation?.may_propose &&
    option(() => open({ kind: "propose" }), "Propose a deal", "Divide the prizes that are left."),
    mySeat(view).status === "sitting_out"
      ? option(() => changeSeat("come_back"), "I'm back", "Play your own hands again.")
      : option(() => changeSeat("sit_out"), "Step away", "You still ante, and the dealer checks or folds for you."),
  ];
}

function purchase({ view, now, participation, sending, dialog: { action, key, means, error } }, { act, getChipsFor }) {
  const offer = participation.offers[action];
  if (!offer) return [PURCHASES[action], problem(error ?? (!sending && "This is no longer on offer."))];
  const label = offer.price ? `Pay ${chips(offer.price)}` : "Take it for free";
  const lacking = offer.price - participation.wallet;
  const trouble = problem(error ?? (!sending && offer.why_not));
  const pay = () => act(action, { key, shown: JSON.stringify(offer.terms) });
  return [
    PURCHASES[action],
    figures({
      "Tournament chips": chips(offer.chips),
      Price: chips(offer.price),
      "Your wallet": chips(participation.wallet),
    }),
    mustRebuy(view, now) && h("p.note", {}, `Rebuy within ${minutes(view.you.rebuy_by - now)} to stay in.`),
    lacking > 0 && means && !offer.why_not
      ? waysToGet(lacking, means, {
        choose: (how) => getChipsFor(offer, how, lacking),
        busy: sending,
        problem: trouble,
        verb: "pay",
        outcome: "it is paid",
      })
      : [trouble, button("big.gold", pay, label, { disabled: sending || Boolean(offer.why_not) })],
  ];
}

function propose({ sending, dialog: { error } }, { act }) {
  return [
    "Propose a deal",
    h("p.note", {}, "Play stops after this hand, and everyone sees the figures before agreeing."),
    Object.entries(METHODS).map(([method, lines]) =>
      button("option", () => act("propose", { method }), twoLines(...lines), { disabled: sending })
    ),
    problem(error),
  ];
}

function shares({ participation: { deal }, sending, now, dialog: { error } }, { act }) {
  const own = deal?.shares.find(({ yours }) => yours);
  if (!own) return ["Deal", h("p", {}, "That deal is no longer on offer.")];
  const headings = ["Player", "Chips", "Prize"].map((name) => h("th", {}, name));
  const answer = (look, action, label) =>
    button(look, () => act(action, { deal: deal.id, shown: JSON.stringify(own.terms) }), label, {
      key: deal.id,
      disabled: sending,
    });
  const row = ({ name, stack, prize, accepted, yours }) =>
    h(
      "tr",
      { "data-yours": yours },
      h("td", {}, h("bdi", {}, name), accepted && h("span.agreed", {}, " Agreed")),
      h("td", {}, chips(stack)),
      h("td", {}, chips(prize)),
    );
  return [
    `Deal: ${deal.method}`,
    h("table.prize-split", {}, h("tr", {}, headings), deal.shares.map(row)),
    h("p.note", {}, `It needs everyone's consent within ${minutes(deal.ends - now)}.`),
    problem(error),
    !own.accepted && answer("big.gold", "accept", `Accept ${chips(own.prize)}`),
    answer("plain", "decline", "No deal, play on"),
  ];
}

function ending({ view, participation, lobby }, { offer, close }) {
  const { status, place, entries, won, in_wallet: inWallet, offers } = participation;
  const ranked = place && status !== "cancelled";
  const chipsWon = status === "cancelled" ? `Your share of ${chips(won ?? 0)} is` : "Your prize is";
  const paid = `${chipsWon} ${inWallet ? "in" : "on its way to"} your wallet.`;
  const toLobby = ENDED_STATUSES.includes(status) ? "See the results" : "See the standings";
  return [
    view?.tournament?.name ?? "Tournament",
    participation.state === "out" &&
    h(
      "div.ending",
      {},
      ranked && h("span.medal", { "data-paid": won > 0, "aria-hidden": true }, ordinal(place)),
      h("h3", {}, finishText(participation)),
      h("p.note", {}, won ? paid : `From ${chips(entries)} entries. Thank you for playing.`),
    ),
    offers.register && button("big.gold", () => offer("register"), PURCHASES.register),
    h(offers.register ? "a.btn.plain" : "a.btn.big.gold", { href: lobby }, toLobby),
    view?.table.status === "open" && button("plain", close, "Keep watching"),
  ];
}
