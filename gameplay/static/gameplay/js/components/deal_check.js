// Shows the result of the browser's check of a deal.

import { h } from "../dom.js";
import { chips, count } from "../format.js";
import { figures } from "./labeled_values.js";
import { symbol } from "./graphics.js";

const MATCH = "Your cards are the ones in the deck that the room committed to before the deal";

const VERDICTS = {
  verified: ["good", "Verified", "Deal verified", `${MATCH}, and your seed helped to decide which you got.`],
  unseeded: [
    "partly",
    "No seed",
    "Cards match, but your seed was left out",
    `${MATCH}, but no seed of yours reached it in time. That is usual for two hands after you sit down or ` +
    "reconnect. If it goes on, tell the floor.",
  ],
  dropped: [
    "bad",
    "Seed left out",
    "Your seed was left out",
    `${MATCH}, but the room took this browser's seed and did not use it. Unless you also had this table open on ` +
    "another device, dispute the hand.",
  ],
  unrecorded: [
    "partly",
    "No seed",
    "Cards match, but this browser was not there",
    "Your cards match the commitment that the room now gives. This browser has no note of that commitment from " +
    "before the deal, and no seed in it, so that proves little.",
  ],
  unseen: [
    "partly",
    "Not checked",
    "Not checked",
    "This browser did not see the hand end: the connection dropped, or the hand was called off. If it was played " +
    "out, its page checks it.",
  ],
  failed: ["bad", "Failed", "This deal failed its check", "Dispute the hand, and keep a screenshot of this."],
};

const FAULTS = {
  changed: "The room changed its deck after committing to it.",
  seal: "The seeds are not the ones that were sealed before the deal.",
  proof: "The room's proof does not fit the deck that it committed to.",
  cards: "A card that you were given is not the one that the committed deck had for you.",
};

const ICONS = { good: "shield-good", partly: "shield", bad: "shield-bad" };

const isAlarming = (check) => VERDICTS[check.verdict][0] === "bad";

/** A link to a hand's page. It opens in a new tab. */
export const handLink = (look, number, label) =>
  h(`a.btn.${look}`, { href: `${location.pathname}hands/${number}/`, target: "_blank" }, label);

/** In the felt's corner: the latest verdict, or an alarming one until it has been read. */
export function dealBadge({ checks, checkRead }, { showCheck }) {
  const check = checks.find((each) => each.hand > checkRead && isAlarming(each)) ?? checks.at(-1);
  if (!check) return null;
  const [tone, brief, title] = VERDICTS[check.verdict];
  const label = `${brief}. Hand ${chips(check.hand)}: ${title}`;
  return h(
    "button.deal-badge",
    { type: "button", key: check.hand, "data-tone": tone, "aria-label": label, onclick: () => showCheck(check) },
    symbol(ICONS[tone]),
    h("span", {}, brief),
  );
}

export const dealDialog = ({ dialog: { check } }) => [
  `The deal of hand ${chips(check.hand)}`,
  dealReport(check),
  handLink("plain", check.hand, "Replay or dispute this hand"),
];

export function dealReport(check) {
  const { opened, reshuffled, seeds, withheld, fingerprint } = check;
  const [tone, , title, meaning] = VERDICTS[check.verdict];
  return h(
    "div.deal-report",
    { "data-tone": tone, "data-verdict": check.verdict },
    h("p.verdict", {}, symbol(ICONS[tone]), title),
    h("p", {}, check.fault && `${FAULTS[check.fault]} `, meaning),
    reshuffled > 0 &&
      h("p", {}, `You drew ${count(reshuffled, "card")} from the reshuffled muck, which only an auditor can check.`),
    withheld > 0 && h("p", {}, `${count(withheld, "seed")} pledged at this table never arrived.`),
    fingerprint && [
      figures({ "Cards checked": String(opened), "Seeds used": String(seeds) }),
      h("p.note", {}, "Everyone in the hand should see the same fingerprint: ", h("code", {}, fingerprint)),
    ],
  );
}
