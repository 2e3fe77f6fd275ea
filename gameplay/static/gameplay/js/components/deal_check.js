// Shows the result of the browser's check of a deal.

import { h } from "../dom.js";
import { chips, count } from "../format.js";
import { symbol } from "./graphics.js";

const PARTLY = ["partly", "Partly checked"];

// Each has its tone, its badge, its title, and anything more to say.
const VERDICTS = {
  verified: ["good", "Verified", "Your cards are verified"],
  reshuffled: [...PARTLY, "Only some of your cards could be checked"],
  unseeded: [
    ...PARTLY,
    "Your cards match the locked deck",
    "Your browser joins the shuffle within two hands of your sitting down or reconnecting. If it takes longer, tell " +
    "the floor.",
  ],
  dropped: [
    "bad",
    "Left out",
    "Your browser was left out of the shuffle",
    "The room accepted its part in the shuffle and did not use it. Unless you also had this table open on another " +
    "device, dispute the hand.",
  ],
  unrecorded: [
    "partly",
    "Not proved",
    "This deal could not be proved",
    "A check needs a note that your browser takes before the deal, and it has none for this hand. That is normal " +
    "for your first hand at a table, or one played on another device.",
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
  changed: "The room changed the deck after locking it.",
  seal: "The shuffle is not the one that was agreed before the deal.",
  proof: "The room's proof does not fit the deck that it locked.",
  cards: "A card that you were given is not the one that the locked deck had for you.",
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
  const { fingerprint, fault } = check;
  const [tone, , title, advice] = VERDICTS[check.verdict];
  return h(
    "div.deal-report",
    { "data-tone": tone, "data-verdict": check.verdict },
    h("p.verdict", {}, symbol(ICONS[tone]), title),
    advice && h("p", {}, fault && `${FAULTS[fault]} `, advice),
    fingerprint && [
      claimList("Proved", claims(check), true),
      claimList("Not proved", claims(check), false),
      h("p.note", {}, "Everyone in the hand should see the same fingerprint: ", h("code", {}, fingerprint)),
    ],
    h("a", { href: "/fair-deal/", target: "_blank" }, "How the deal is checked"),
  );
}

/** All that a player might take the check to mean, and whether it does. */
function claims({ verdict, opened, reshuffled, seeds, withheld }) {
  const noted = verdict !== "unrecorded";
  const seeded = verdict === "verified" || verdict === "reshuffled";
  const cards = reshuffled ? `Your first ${opened} cards` : `All ${opened} cards that you were given`;
  return [
    [noted, "The deck was locked before the deal, and did not change."],
    [noted, `${cards} are the ones that it held for you.`],
    seeded
      ? [true, `Your browser helped to shuffle it${seeds > 1 ? `, with ${count(seeds - 1, "other")}` : ""}.`]
      : [false, "The shuffle was random. Your browser had no part in it."],
    reshuffled > 0 &&
    [
      false,
      `The ${count(reshuffled, "card")} that you drew from reshuffled discards. Only the room's audit checks those.`,
    ],
    withheld > 0 &&
    [false, `Why ${count(withheld, "browser")} that promised to help shuffle did not. A player may have left.`],
    [false, "Other players' cards, and that nobody looked at yours."],
  ].filter(Boolean);
}

function claimList(heading, all, proved) {
  const items = all.filter(([holds]) => holds === proved).map(([, text]) => h("li", {}, text));
  return items.length > 0 && h("div.claims", { "data-proved": proved }, h("h3", {}, heading), h("ul", {}, items));
}
