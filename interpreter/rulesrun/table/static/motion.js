// Flies cards from where they were drawn to where they are drawn now.

import { drawCard } from "./cards.js";
import { byId, h } from "./dom.js";
import { slowness } from "./playback.js";
import { store, zoneKey } from "./store.js";

const FLIGHT_MS = 400;
const MOST_FLIGHTS = 30;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
let drawn = [];

/** Runs `redraw`, then animates the difference. `events` say where unseen cards came from. */
export function animating(redraw, events) {
  const duration = stillness.matches ? 0 : FLIGHT_MS * slowness();
  const before = duration ? drawn.map(measured) : [];
  redraw();
  drawn = placesOfCards();
  if (before.length === 0) return;
  // Of two identical cards, the one that was picked is the last to count as having stayed.
  const wasTapped = (card) => card.slot.dataset.spot === store.tapped;
  const left = new Set(before.sort((a, b) => wasTapped(a) - wasTapped(b)));
  const take = (test) => {
    const found = [...left].find(test);
    left.delete(found);
    return found;
  };
  const hasStayed = (card) => take((c) => c.zone === card.zone && c.name === card.name);
  const arrivals = drawn.filter((card) => !hasStayed(card));
  const sources = (zone) =>
    events.filter((e) => e.kind === "move" && zoneKey(e.to) === zone).map((e) => zoneKey(e.source));
  let flights = 0;
  for (const card of arrivals) {
    const from = sources(card.zone);
    const origin =
      take((c) => from.includes(c.zone) && c.name === card.name) ??
      take((c) => from.includes(c.zone)) ??
      take((c) => c.zone !== card.zone && c.name === card.name) ??
      take((c) => c.zone !== card.zone && !c.name && card.name && events.length > 0);
    if (origin && flights++ < MOST_FLIGHTS) fly(card, origin, duration, Math.min(flights * 12, 120));
  }
}

/** Every card on the table, with the element that stands for it. */
function placesOfCards() {
  const elements = [...byId("board").querySelectorAll(".slot[data-in]")];
  return store.view.zones.flatMap((zone) => {
    const key = zoneKey(zone);
    const slots = elements.filter((slot) => slot.dataset.in === key);
    if (slots.length === 0) return [];
    const free = [...slots];
    return zone.cards.slice(0, 200).map((card) => {
      const shows = (slot) => slot.dataset.name === card?.name;
      const index = free.findIndex(shows);
      const slot = index < 0 ? (slots.find(shows) ?? slots.at(-1)) : free.splice(index, 1)[0];
      const isAlone = index >= 0 && !(slot.dataset.copies > 1) && slots.length === zone.count;
      return { zone: key, name: card?.name, slot, isAlone };
    });
  });
}

function measured(card) {
  return { ...card, box: card.slot.firstChild.getBoundingClientRect() };
}

function fly(card, { box: from }, duration, delay) {
  const to = measured(card).box;
  if (!to.width || !from.width) return;
  const style = `left:${to.left}px;top:${to.top}px;--card-width:${to.width}px`;
  const ghost = h(".ghost", { style }, drawCard(card.name));
  byId("air").append(ghost);
  const start = `translate(${from.left - to.left}px,${from.top - to.top}px)`;
  const timing = { duration, delay, easing: "cubic-bezier(.3,.7,.3,1)", fill: "backwards" };
  const path = { transform: [`${start} scale(${from.width / to.width})`, "none"] };
  ghost.animate(path, timing).onfinish = () => ghost.remove();
  if (card.isAlone) card.slot.animate({ opacity: [0, 0] }, timing);
}
