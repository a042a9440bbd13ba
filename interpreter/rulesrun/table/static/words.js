// Players' names, and text that mentions them.

import { h } from "./dom.js";
import { store } from "./store.js";

const HUES = [45, 200, 340, 130, 275, 20, 170, 235];

export const hueOf = (seat) => `--hue:${HUES[seat % HUES.length]}`;
export const nameOf = (seat) => store.seats[seat]?.name || `P${seat + 1}`;
export const spaced = (name) => name.replaceAll("-", " ");
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function symbolFor(word) {
  const family = store.game.cards.filter((c) => c.is_plain && c.name.split(" ").includes(word));
  const symbols = new Set(family.map((card) => card.symbol));
  return symbols.size === 1 ? `${[...symbols][0]} ` : "";
}

export function who(seat) {
  return h("bdi.who", { style: hueOf(seat) }, nameOf(seat));
}

/** The engine calls players P1, P2 and so on. Here they get their names and colours. */
export function withNames(text) {
  return text.split(/\b(P[1-9]\d?)\b/).map((part, index) => {
    const seat = Number(part.slice(1)) - 1;
    return index % 2 && seat < store.seats.length ? who(seat) : part;
  });
}

export function listed(items) {
  const joint = (index) => (index === 0 ? "" : index === items.length - 1 ? " and " : ", ");
  return items.map((item, index) => [joint(index), item]);
}
