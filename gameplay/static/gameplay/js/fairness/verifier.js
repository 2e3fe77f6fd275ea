// Verifies each deal: notes what the room commits to, sends seeds, and checks each hand when it ends.

import { isInHand, mySeat } from "../selectors.js";
import { check } from "./check.js";
import { noteStore } from "./stored_notes.js";
import { newSeed, pledgeOf } from "./scheme.js";

const CHECKS_KEPT = 20;
const SEED_DELAY_MS = 200; // for two tabs that both made a seed to agree on the one that was stored

export class Verifier {
  #notes;
  #socket;
  #view = {};
  #checks = [];
  #timer;
  #lastSent;

  constructor(scope, socket) {
    this.#notes = noteStore(scope);
    this.#socket = socket;
  }

  /** Call it with every view. It returns the checks so far, the latest last. */
  update(view) {
    const before = this.#view;
    this.#view = view;
    for (const hand of missedHands(before, view)) this.#record(hand, () => ({ hand, verdict: "unseen" }));
    if (view.you?.seat) {
      for (const hand of upcomingHands(view)) this.#noteDeck(hand, view.decks[hand]);
      if (view.you.cards) this.#noteCards(view);
      this.#timer ??= setTimeout(() => this.#sendSeeds(), SEED_DELAY_MS);
    }
    return this.#checks;
  }

  /** Sends a command with any seeds that are due, so that they cost the room no commit of their own. */
  async send(command, signal) {
    const seeds = this.#dueSeeds();
    const reply = await this.#socket.send({ ...command, seeds }, signal);
    if (reply.type === "ok") {
      if (seeds?.pledge) this.#notes.write(seeds.hand, { pledged: true });
      if (seeds?.seed) this.#notes.write(seeds.hand - 1, { revealed: true });
    }
    return reply;
  }

  /** The first commitment and seal that it sees are the ones that count, and its seed is made between the two. */
  #noteDeck(hand, { commitment, seal }) {
    let note = this.#notes.read(hand);
    if (!note.commitment) {
      note = this.#notes.write(hand, { commitment, ...(!seal && { seed: newSeed(), seat: this.#view.you.seat }) });
    }
    if (seal && !note.seal) note = this.#notes.write(hand, { seal });
    const same = note.commitment === commitment && (!seal || note.seal === seal);
    if (!same && !note.changed) this.#notes.write(hand, { changed: true });
  }

  #noteCards(view) {
    const { number, result } = view.hand;
    const { dealt = [] } = this.#notes.read(number);
    const more = mySeat(view).drew ? [] : view.you.cards.filter((card) => !dealt.includes(card));
    if (more.length) this.#notes.write(number, { dealt: [...dealt, ...more] });
    if (result) this.#record(number, () => check(view, this.#notes.read(number)));
  }

  #record(hand, getResult) {
    if (!this.#checks.some((each) => each.hand === hand)) {
      this.#checks = [...this.#checks, getResult()].slice(-CHECKS_KEPT);
    }
  }

  #dueSeeds() {
    const view = this.#view;
    const [hand, seat] = [upcomingHands(view).at(-1), view.you?.seat];
    if (!hand || !seat) return undefined;
    const [open, sealed] = [this.#notes.read(hand), this.#notes.read(hand - 1)];
    const seeds = { hand };
    if (open.seat === seat && !open.pledged && !open.seal && mySeat(view).status === "playing") {
      seeds.pledge = pledgeOf(open.commitment, seat, open.seed);
    }
    if (sealed.seat === seat && sealed.seal && !sealed.revealed && !sealed.changed) seeds.seed = sealed.seed;
    return seeds.pledge || seeds.seed ? seeds : undefined;
  }

  /** Sends seeds in a command of their own, for a player who has no move coming. */
  #sendSeeds() {
    this.#timer = undefined;
    const due = !isInHand(this.#view, mySeat(this.#view)) && JSON.stringify(this.#dueSeeds());
    if (!due || due === this.#lastSent) return;
    this.#lastSent = due;
    this.send({ type: "seeds" });
  }
}

/** A deck counts as committed to only while its hand is still to be dealt. */
const upcomingHands = (view) =>
  Object.keys(view.decks ?? {})
    .map(Number)
    .filter((hand) => hand > (view.hand?.number ?? 0));

/** The player's hands that went by between two views: one that they were in, and one that was sealed to come next. */
function missedHands(before, view) {
  const [next] = upcomingHands(before);
  const left = before.you?.cards && before.hand.number !== view.hand?.number && before.hand.number;
  const skipped = mySeat(before)?.status === "playing" && upcomingHands(view)[0] > next &&
    !(view.hand?.number <= next) && next;
  return [left, skipped].filter(Boolean);
}
