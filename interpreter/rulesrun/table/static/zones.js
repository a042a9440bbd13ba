// Draws one zone: as a pile, a fan of backs, a row or a spread, by what it holds and how it is used.

import { describeCard, drawCard } from "./cards.js";
import { button, h } from "./dom.js";
import { showZone } from "./reference.js";
import { store, zoneKey } from "./store.js";
import { counted, spaced, who } from "./words.js";

const LONGEST_SPREAD = 16;
const LONGEST_ROW = 60;
const MOST_BACKS = 13;
const MOST_SINGLES = 6;

export function drawZone(zone) {
  const form = formOf(zone);
  const slots = { pile, backs, row, spread }[form](zone);
  const hint = zone.owner === store.view.seat && store.view.hints.find((x) => x.zone === zone.name);
  const label = isContest(zone) ? who(zone.owner) : [spaced(zone.name), " ", h("b", {}, zone.count)];
  // Cards that the player only remembers are drawn smaller than those lying face up.
  const isRecalled = zone.sight === "seen by owner" && zone.owner !== store.view.seat;
  return h(
    `.zone.${form}`,
    {
      "data-zone": zoneKey(zone),
      classes: [
        zone.cards.some((card) => card && isWordy(card.name)) && "wordy",
        isRecalled && !store.host?.sees_all && "recalled",
        zone.count === 0 && "empty",
      ],
      role: "group",
      "aria-label": `${zone.name}, ${counted(zone.count, "card")}`,
    },
    h(".cards", {}, slots),
    h(
      ".caption",
      {},
      button(label, () => showZone(zone), { "data-key": `zone ${zoneKey(zone)}` }),
      hint && h("span.combo", { title: "The best combo in these cards" }, hint.text),
    ),
  );
}

export const isContest = (zone) => store.game.contests.includes(zone.name);
const isWordy = (name) => !store.looks.get(name)?.is_plain;
const isHand = (zone) => zone.sight.startsWith("seen by");
const identity = (card) => JSON.stringify(card);

function formOf(zone) {
  const moves = store.view.decision?.moves ?? [];
  const offered = moves.filter((move) => move.zone && zoneKey(move.zone) === zoneKey(zone));
  if (zone.count === 0) return "pile";
  const isPickedByPlace = store.game.rows.includes(zone.name) || offered.some((m) => m.position);
  if (isPickedByPlace && zone.count <= LONGEST_ROW) return "row";
  if (isHand(zone)) return zone.cards.some(Boolean) ? "spread" : "backs";
  if (zone.sight === "hidden" || store.game.piles.includes(zone.name)) return "pile";
  return new Set(zone.cards.map(identity)).size > LONGEST_SPREAD ? "pile" : "spread";
}

function pile(zone) {
  if (zone.count === 0) return h(".slot.vacant");
  const isFaceDown = zone.sight === "hidden" && !store.host?.sees_all;
  const depth = Math.min(4, Math.ceil((zone.count - 1) / 6));
  return slot(zone, isFaceDown ? null : zone.cards[0], { style: `--depth:${depth}` });
}

function backs(zone) {
  return zone.cards.slice(0, MOST_BACKS).map(() => slot(zone, null));
}

function row(zone) {
  return zone.cards.map((card, index) => slot(zone, card, { "data-position": index + 1 }));
}

function spread(zone) {
  // A view lists a pile from the top, and the top card is drawn last so that it lies on the rest.
  const cards = zone.cards.toReversed();
  const isOwnHand = isHand(zone) && zone.owner === store.view.seat;
  const isGrouped = zone.count > (isOwnHand ? LONGEST_SPREAD : MOST_SINGLES);
  const hasTwins = new Set(zone.cards.map(identity)).size < zone.count;
  const isStock = isGrouped && hasTwins && zone.cards.every(Boolean);
  if (isHand(zone) || isStock) cards.sort((a, b) => rank(a) - rank(b));
  const groups = new Map();
  for (const [index, card] of cards.entries()) {
    const isAlike = card ? isGrouped : isHand(zone);
    const key = isAlike ? identity(card) : index;
    groups.set(key, { card, copies: (groups.get(key)?.copies ?? 0) + 1 });
  }
  return [...groups.values()].map(({ card, copies }) =>
    slot(zone, card, { "data-copies": copies }, copies),
  );
}

/** Playing cards go suit by suit, others in the order of their table, and unseen ones first. */
function rank(card) {
  const look = store.looks.get(card?.name);
  if (!look) return -1;
  const { cards } = store.game;
  const suit = look.is_plain ? cards.findIndex((other) => other.symbol === look.symbol) : 0;
  return suit * cards.length + cards.indexOf(look);
}

/** A counter on a card, in the words of a move's label. */
function mark(name, value) {
  if (typeof value === "boolean") return value ? name : `not ${name}`;
  return value === null ? `no ${name}` : `${name} ${value}`;
}

export function slot(zone, card, properties = {}, copies = 1) {
  const tokens = Object.entries(card?.tokens ?? {}).map(([name, value]) => mark(spaced(name), value));
  const description = [describeCard(card?.name), copies > 1 && `${copies} of them`, ...tokens];
  return h(
    ".slot",
    {
      role: "img",
      "aria-label": description.filter(Boolean).join(", "),
      "data-name": card?.name,
      "data-tokens": card && JSON.stringify(card.tokens),
      "data-in": zone && zoneKey(zone),
      ...properties,
    },
    drawCard(card?.name),
    copies > 1 && h("span.copies", {}, `×${copies}`),
    tokens.length > 0 && h(".marks", {}, tokens.map((token) => h("span", {}, token))),
  );
}
