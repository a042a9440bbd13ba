// Dialogs that any player can open: the game's cards and combos, a zone, and their own settings.

import { describeCard, drawCard } from "./cards.js";
import { send } from "./connection.js";
import { closeDialog, labelled, openDialog } from "./dialog.js";
import { h, select } from "./dom.js";
import { comboTables, noteOn } from "./guide.js";
import { restartLog } from "./log.js";
import { SPEEDS } from "./playback.js";
import { prefer, preference, redraw, store, zoneKey } from "./store.js";
import { counted, nameOf, spaced } from "./words.js";

function figure(name, caption) {
  const card = h("div", { role: "img", "aria-label": describeCard(name) }, drawCard(name));
  return h("figure", {}, card, caption && h("figcaption", {}, caption));
}

const note = (text) => text && h("p", {}, text);

export function showReference() {
  const { title, cards } = store.game;
  const decks = [...new Set(cards.map((card) => card.deck))];
  const gallery = (deck) =>
    cards
      .filter((card) => card.deck === deck && card.count > 0)
      .map((card) => figure(card.name, card.count > 1 && `×${card.count}`));
  openDialog(
    title,
    comboTables(),
    decks.map((deck) => [h("h3", {}, deck), h(".gallery", {}, gallery(deck))]),
  );
}

export function showZone(zone) {
  const owner = zone.owner === null ? "The" : `${nameOf(zone.owner)}'s`;
  const known = zone.cards.filter(Boolean);
  const unseen = zone.count - known.length;
  const clues = store.view.clues.filter((clue) => zoneKey(clue.zone) === zoneKey(zone));
  const told = ({ at_least, has, name }) =>
    h("p", {}, `At least ${at_least} ${at_least > 1 ? "are" : "is"} ${has ? "" : "not "}${name}.`);
  const isOrdered = !zone.sight.startsWith("seen by") && zone.count > 1;
  const place = (index) => isOrdered && (index ? `${index + 1}` : "top");
  openDialog(
    `${owner} ${spaced(zone.name)}: ${counted(zone.count, "card")}`,
    note(noteOn(zone.row ?? zone.name, "zone", "row")),
    h(".gallery", {}, zone.cards.map((card, index) => card && figure(card.name, place(index)))),
    unseen > 0 && h("p", {}, `${counted(unseen, "card")} that you can't see.`),
    clues.map(told),
  );
}

export function showCard(name) {
  openDialog(name, h(".gallery.large", {}, figure(name)), note(noteOn(name, "card")));
}

export function showSettings() {
  const { seat } = store.view;
  const hasSeat = seat !== null && !store.seats[seat].bot;
  const name = h("input", { maxlength: 24, value: hasSeat && store.seats[seat].name });
  const speeds = Object.keys(SPEEDS).map((speed) => [speed, speed]);
  const speed = select(speeds, preference("speed") ?? "normal", (x) => prefer("speed", x));
  const logs = [["brief", "in brief"], ["full", "every step"]];
  const log = select(logs, preference("log") ?? "brief", (length) => {
    prefer("log", length);
    restartLog();
    redraw();
  });
  const onsubmit = (event) => {
    event.preventDefault();
    if (hasSeat) send("name", { name: name.value });
    closeDialog();
  };
  openDialog(
    "Settings",
    h(
      "form",
      { onsubmit },
      hasSeat && labelled("Your name", name),
      labelled("Speed of moves", speed),
      labelled("The log tells", log),
      h("p.note", {}, "Arrow keys move between your choices, Enter picks one, and Esc goes back."),
      h("p.note", {}, "Drag a card to rearrange your hand. Press and hold one to read it."),
      h(".buttons", {}, h("button.primary", {}, "Save")),
    ),
  );
}
