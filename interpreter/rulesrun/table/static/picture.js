// Works out how the table looked between two views, from the events that the seat was told.
// It is only a picture, so it may be rough: the next view replaces it.

import { store, zoneKey } from "./store.js";

export function afterEvents(view, events) {
  const next = structuredClone(view);
  Object.assign(next, { decision: null, waiting_for: [], chain: [], is_simultaneous: false });
  const zones = new Map(next.zones.map((zone) => [zoneKey(zone), zone]));
  const zoneOf = (id) => zones.get(zoneKey(id));
  for (const event of events) {
    if (event.kind === "move") {
      move(next, zoneOf(event.source), zoneOf(event.to), event.cards);
    } else if (playsCard(event)) {
      const own = (name) => zoneOf({ name, owner: event.player }) ?? zoneOf({ name });
      move(next, ...store.game.played[event.name].map(own), event.cards);
    } else if (event.kind === "reveal") {
      reveal(zoneOf(event.zone), event.cards);
    } else if (event.kind === "turn over") {
      turnOver(zoneOf(event.zone), event.cards[0]);
    } else if (event.kind === "shuffle" && zoneOf(event.zone).sight === "hidden") {
      zoneOf(event.zone).cards.fill(null);
      delete zoneOf(event.zone).told;
    } else if (event.kind === "counter") {
      const counter = next.counters.find((c) => c.name === event.name && c.owner === event.player);
      if (counter) counter.value = event.value;
    } else if (event.kind === "turn") {
      next.turn = event.player;
      next.turn_number = event.number;
    } else if (event.kind === "phase") {
      next.phases = [event.name];
    }
  }
  return next;
}

function playsCard({ kind, name }) {
  return ["action", "reaction"].includes(kind) && Object.hasOwn(store.game.played, name);
}

function move(view, source, to, names) {
  // An event lists its cards in an order of its own, but a run of cards arrives as it lay.
  const depth = (name) => source.cards.findIndex((card) => card?.name === name);
  for (const name of source.row ? names.toSorted((a, b) => depth(b) - depth(a)) : names) {
    // Any of the cards that the seat knew may be the one that has gone.
    const isMixed = source.sight === "seen by owner" || !source.cards.includes(null);
    if (name === null && isMixed) source.cards.fill(null);
    let index = source.cards.findIndex((card) => card?.name === name);
    if (index < 0) index = source.cards.indexOf(null);
    if (index < 0 && !source.is_size_hidden) continue;
    const [card] = index < 0 ? [] : source.cards.splice(index, 1);
    to.cards.unshift(name === null ? null : (card ?? { name, tokens: {} }));
    const [isUp] = source.is_face_up?.splice(index, 1) ?? [name !== null];
    to.is_face_up?.unshift(isUp);
    // The event does not say which of the unseen cards has gone.
    if (!card) delete source.told;
    source.told?.splice(index, 1);
    to.told?.unshift(null);
  }
  for (const zone of [source, to]) {
    if (zone.is_size_hidden) zone.cards = zone.cards.filter(Boolean);
    zone.count = zone.cards.length;
    if (zone.owner === view.seat) view.hints = view.hints.filter((x) => x.zone !== zone.name);
  }
}

function turnOver(zone, name) {
  reveal(zone, [name]);
  const index = zone.cards.findIndex((card) => card?.name === name);
  if (index >= 0 && zone.is_face_up) zone.is_face_up[index] = !zone.is_face_up[index];
}

function reveal(zone, names) {
  const known = zone.cards.map((card) => card?.name);
  for (const name of names.filter(Boolean)) {
    if (known.includes(name)) known.splice(known.indexOf(name), 1);
    else if (zone.cards.includes(null)) zone.cards[zone.cards.indexOf(null)] = { name, tokens: {} };
  }
}
