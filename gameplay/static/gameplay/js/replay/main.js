// A finished hand's page: the replayer, the result and the check of the deal.

import { pageData } from "../../../casino/page_data.js";
import { dealReport } from "../components/deal_check.js";
import { felt } from "../components/felt.js";
import { card } from "../components/graphics.js";
import { fullResult } from "../components/result.js";
import { h, render } from "../dom.js";
import { check } from "../fairness/check.js";
import { noteStore } from "../fairness/stored_notes.js";
import { applyPreferences, loadPreferences } from "../preferences.js";
import { merge } from "../socket.js";
import { playbackControls, stepList, stepsOf } from "./steps.js";

const STEP_MS = 1_100;

const byId = (id) => document.getElementById(id);

const { view: dealt, patches, reshuffles } = pageData("replay");
const views = [dealt];
for (const patch of patches) views.push(merge(views.at(-1), patch));
const end = views.at(-1);
const steps = stepsOf(views, reshuffles);
const last = steps.length - 1;

let step = 0;
let timer = null;

function show(to, playing = false) {
  step = Math.min(Math.max(to, 0), last);
  clearTimeout(timer);
  timer = playing && step < last ? setTimeout(() => show(step + 1, true), STEP_MS) : null;
  const playPause = () => (timer ? show(step) : show(step === last ? 0 : step + 1, true));
  render(byId("stage"), felt(steps[step].view, 0));
  render(byId("playback"), playbackControls(steps, step, Boolean(timer), { show, playPause }));
  render(byId("steps"), stepList(steps, step, choose));
}

/** On a phone the list is below the table. */
function choose(to) {
  show(to);
  byId("stage").parentElement.scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey && !event.target.matches("input, textarea")) show(step + by);
});

applyPreferences(loadPreferences());
show(0);
render(byId("result"), fullResult(end));

if (end.you?.proof && byId("deal")) {
  const note = noteStore(byId("deal").dataset.scope).read(dealt.hand.number);
  render(byId("deal"), dealReport(check(end, note)));
}

if (byId("deck")) {
  const position = ({ card: code, seat }) => h("li", {}, card(code), seat ? dealt.seats[seat].name : "Stub");
  render(byId("deck"), pageData("positions").map(position));
}
