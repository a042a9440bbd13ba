// The order of the cards in a zone: by the game's ranks, in melds, or as the player arranged them.

import { store, zoneKey } from "./store.js";

// By zone, the names of its cards as the player laid them out.
const arrangements = new Map();

/** Tells identical cards apart: `nth` counts them from the left. */
export const spotOf = (zone, name, nth) => `${zoneKey(zone)}|${name}|${nth}`;
export const isArranged = (zone) => arrangements.has(zoneKey(zone));

/** With null, the zone is sorted again. */
export function arrange(key, names) {
  if (names) arrangements.set(key, names);
  else arrangements.delete(key);
}

/** Unseen cards come first and trumps last. */
export function sorted(cards) {
  const order = [...store.game.hand_order, ...store.view.trumps];
  const places = new Map(order.map((name, place) => [name, place]));
  const place = (card) => places.get(card?.name) ?? -1;
  return cards.toSorted((a, b) => place(a) - place(b));
}

export function meldsIn(zone) {
  return store.view.melds.find((found) => zoneKey(found) === zoneKey(zone))?.melds ?? [];
}

/** Lists of cards that lie together: each meld, then the rest. */
export function clusters(zone, cards) {
  const asArranged = followArrangement(zone, cards);
  if (asArranged) return [asArranged];
  let rest = cards;
  const melds = [];
  for (const names of meldsIn(zone)) {
    const [found, others] = takeOut(rest, names);
    if (found.length < names.length) continue;
    melds.push(sorted(found));
    rest = others;
  }
  return [...melds, rest].filter((cluster) => cluster.length > 0);
}

/** New cards join on the right. An arrangement is forgotten once most of the hand is new. */
function followArrangement(zone, cards) {
  let names = arrangements.get(zoneKey(zone));
  if (!names) return null;
  const copies = (list, name) => list.filter((other) => other === name).length;
  const held = cards.map((card) => card?.name);
  // Of two identical cards, the one that has gone is the one that was picked.
  names = names.filter((name, index, all) => {
    const spot = spotOf(zone, name, copies(all.slice(0, index), name));
    return spot !== store.tapped || copies(all, name) <= copies(held, name);
  });
  const [kept, added] = takeOut(cards, names);
  const all = kept.length >= added.length && kept.length > 0 ? [...kept, ...added] : null;
  arrange(zoneKey(zone), all?.map((card) => card?.name));
  return all;
}

function takeOut(cards, names) {
  const rest = [...cards];
  const found = names.flatMap((name) => {
    const index = rest.findIndex((card) => card?.name === name);
    return index < 0 ? [] : rest.splice(index, 1);
  });
  return [found, rest];
}

/** The names of the cards that have come to one of the player's zones since their last move. */
export function newcomers(zone) {
  const fresh = new Map();
  const at = (id) => fresh.get(zoneKey(id)) ?? fresh.set(zoneKey(id), []).get(zoneKey(id));
  for (const event of store.events.slice(store.movedAt).filter((e) => e.kind === "move")) {
    for (const name of event.cards.filter(Boolean)) {
      const index = at(event.source).indexOf(name);
      if (index >= 0) at(event.source).splice(index, 1);
      if (index >= 0 || event.source.owner !== zone.owner) at(event.to).push(name);
    }
  }
  return at(zone).length < zone.count ? at(zone) : [];
}
