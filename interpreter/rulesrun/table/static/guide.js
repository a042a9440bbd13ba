// Teaches the game: a welcome beside the table, the whole guide on request, and notes on things.

import { openDialog } from "./dialog.js";
import { button, byId, fill, h } from "./dom.js";
import { prefer, preference, store } from "./store.js";
import { spaced } from "./words.js";

const ACTIONS = ["action", "reaction", "event"];

export function noteOn(name, ...kinds) {
  const fits = (note) => note.name === name && kinds.includes(note.kind);
  return store.game.guide.notes.find(fits)?.text ?? "";
}

function basics() {
  const { summary, goal, how_to_play: steps } = store.game.guide;
  const step = ({ text, depth }) => h("li", { style: `--depth:${depth}` }, text);
  return [
    summary && h("p.summary", {}, summary),
    h("p", {}, h("b", {}, "Goal: "), goal),
    h("ul.steps", {}, steps.map(step)),
  ];
}

export function comboTables() {
  const row = ({ name, worth, needs, text }) =>
    h("tr", {}, [name, worth, [needs, text].filter(Boolean).join(". ")].map((x) => h("td", {}, x)));
  return store.game.guide.combos.map(({ name, how_they_count, combos }) => [
    h("h3", {}, name),
    h("p", {}, how_they_count),
    h("table", {}, h("tr", {}, ["Combo", "Worth", "Needs"].map((x) => h("th", {}, x))), combos.map(row)),
  ]);
}

function glossary(title, notes) {
  const row = ({ name, text }) => h("tr", {}, h("td", {}, h("b", {}, spaced(name))), h("td", {}, text));
  return notes.length > 0 && [h("h3", {}, title), h("table", {}, notes.map(row))];
}

export function showGuide() {
  const { notes } = store.game.guide;
  openDialog(
    `How to play ${store.game.title}`,
    basics(),
    comboTables(),
    glossary("Actions", notes.filter((note) => ACTIONS.includes(note.kind))),
    glossary("What things are", notes.filter((note) => !ACTIONS.includes(note.kind))),
  );
}

export function showNote(name, text) {
  openDialog(spaced(name), h("p", {}, text));
}

let welcomed = null;

/** It stays until the player has made a move. Once they close it, this browser leaves it out. */
export function drawWelcome() {
  const element = byId("welcome");
  const key = `knows ${store.game.title}`;
  element.hidden = store.hasMoved || store.view.is_over || Boolean(preference(key));
  if (element.hidden || welcomed === store.game) return;
  welcomed = store.game;
  const close = () => {
    prefer(key, "yes");
    drawWelcome();
    dispatchEvent(new Event("resize"));
  };
  const more = store.game.guide.combos.length > 0 ? "Combos and more" : "More";
  fill(
    element,
    h(".words", { tabindex: 0 }, basics()),
    h(".buttons", {}, button(more, showGuide), button("Got it", close, { classes: ["primary"] })),
  );
}
