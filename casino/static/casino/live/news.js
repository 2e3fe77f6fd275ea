// The reader's own news. An element shows it with data-news="name", or asks for it unshown with data-hears="a b".

import { morph } from "./morph.js";

const reader = document.querySelector("meta[name=reader]");
const known = new Map([["mine", document.querySelector("meta[name=mine]")?.content.split(" ")]]);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** The part of a `watch` command that asks for this page's news. */
export function wantedNews() {
  if (!reader) return {};
  const names = all("[data-news], [data-hears]").flatMap(({ dataset }) => [
    dataset.news,
    ...dataset.hears?.split(" ") ?? [],
  ]);
  return { player: Number(reader.content), news: [...new Set(names.filter(Boolean))] };
}

/** Calls `handler` with the value as it is known, and with each new one. */
export function onNews(name, handler) {
  document.addEventListener(`news:${name}`, ({ detail }) => handler(detail.value));
  if (known.has(name)) handler(known.get(name));
}

export function receiveNews(news) {
  for (const [name, { value, html }] of Object.entries(news)) {
    if (JSON.stringify(value) === JSON.stringify(known.get(name))) continue;
    known.set(name, value);
    if (name === "mine") personalize(document);
    for (const element of all(`[data-news="${name}"]`)) show(element, html);
    document.dispatchEvent(new CustomEvent(`news:${name}`, { detail: { value } }));
  }
}

export function show(element, html) {
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  personalize(content);
  morph(element, content);
  element.dispatchEvent(new Event("live:shown", { bubbles: true }));
}

/** Pushed HTML is the same for everyone. This marks what is the reader's, and gives its forms their token. */
export function personalize(root) {
  const mine = known.get("mine") ?? [];
  for (const element of all("[data-mine]", root)) element.classList.toggle("mine", mine.includes(element.dataset.mine));
  for (const form of reader ? all("form[method=post]", root) : []) {
    if (form.querySelector("[name=csrfmiddlewaretoken]")) continue;
    const field = { type: "hidden", name: "csrfmiddlewaretoken", value: reader.dataset.csrf };
    form.prepend(Object.assign(document.createElement("input"), field));
  }
}

// Answering a prompt must not take the reader away from the page, where they may be playing. News shows the outcome.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches("[data-in-place]")) return;
  event.preventDefault();
  event.stopPropagation();
  const body = new FormData(form, event.submitter);
  const failure = form.parentElement.querySelector("[data-if-failed]");
  failure.hidden = true;
  const request = { method: "POST", body, headers: { Accept: "application/json" }, redirect: "manual" };
  failure.hidden = await fetch(form.getAttribute("action"), request).then(({ ok }) => ok, () => false);
}, { capture: true });

personalize(document);
