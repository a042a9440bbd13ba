// Draws a zone, in the form that suits what it holds and how it is used.

import { describeCard, drawCard } from "./cards.js";
import { button, h } from "./dom.js";
import { noteOn } from "./guide.js";
import { arrange, clusters, isArranged, newcomers, sorted, spotOf } from "./hands.js";
import { showZone } from "./reference.js";
import { redraw, store, zoneKey } from "./store.js";
import { counted, spaced, symbolFor, who } from "./words.js";

const LONGEST_SPREAD = 16;
const LONGEST_TRICK = 400; // in events
const LONGEST_ROW = 60;
const MOST_BACKS = 13;
const MOST_SINGLES = 6;

/** The piles of a row are drawn together. */
export function drawZones(zones) {
  return zones.flatMap((zone) => {
    if (!zone.row) return drawZone(zone);
    const piles = zones.filter((other) => other.row === zone.row);
    return zone === piles[0] ? drawPiles(piles) : [];
  });
}

function drawPiles(piles) {
  const [{ row, name }] = piles;
  return h(
    ".piles",
    {
      style: `--piles:${piles.length}`,
      classes: [!store.game.piles.includes(name) && "fanned"],
      role: "group",
      "aria-label": spaced(row),
    },
    h("", {}, piles.map(drawZone)),
    h("small", { "aria-hidden": "true" }, spaced(row)),
  );
}

export function drawZone(zone) {
  const form = formOf(zone);
  const slots = { pile, backs, row, spread, fan }[form](zone);
  nameSpots(zone, [slots].flat());
  const hint = zone.owner === store.view.seat && store.view.hints.find((x) => x.zone === zone.name);
  // Cards that the player only remembers are drawn smaller than those lying face up.
  const isRecalled = zone.sight === "seen by owner" && zone.owner !== store.view.seat;
  const sort = () => {
    arrange(zoneKey(zone), null);
    redraw();
  };
  return h(
    `.zone.${form}`,
    {
      "data-zone": zoneKey(zone),
      classes: [
        zone.cards.some((card) => card && isWordy(card.name)) && "wordy",
        isRecalled && !store.host?.sees_all && "recalled",
        zone.count === 0 && !zone.is_size_hidden && "empty",
        canArrange(zone, form) && "arrangeable",
      ],
      role: "group",
      "aria-label": `${zone.name}, ${zone.is_size_hidden ? "size hidden" : counted(zone.count, "card")}`,
    },
    h(".cards", {}, slots),
    h(
      ".caption",
      {},
      button(captionOf(zone, form), () => showZone(zone), {
        title: noteOn(zone.row ?? zone.name, "zone", "row") || null,
        "data-key": `zone ${zoneKey(zone)}`,
        "aria-label": zone.row && `${zone.name}, ${counted(zone.count, "card")}`,
      }),
      hint && h("span.combo", { title: "The best combo in these cards" }, hint.text),
      isArranged(zone) && zone.count > 1 && button("Sort", sort, { classes: ["sort"] }),
    ),
  );
}

/** A pile of a row goes by its number or name, unless its cards say that. */
function captionOf(zone, form) {
  const count = h("b", {}, zone.is_size_hidden ? "?" : zone.count);
  if (!zone.row) return isContest(zone) ? who(zone.owner) : [spaced(zone.name), " ", count];
  const key = symbolFor(`${zone.key}`).trim() || spaced(`${zone.key}`);
  if (form === "fan" || zone.count === 0) return key;
  return zone.cards[0]?.name === zone.key ? ["×", count] : [key, " (", count, ")"];
}

/** Also marks the cards that are new to the player's hand, and the card that was led. */
function nameSpots(zone, slots) {
  const before = [];
  for (const { dataset } of slots) {
    dataset.spot = spotOf(zone, dataset.name, before.filter((n) => n === dataset.name).length);
    before.push(dataset.name);
  }
  const unmarked = [...slots];
  for (const name of isOwnHand(zone) ? newcomers(zone) : []) {
    const index = unmarked.findLastIndex((element) => element.dataset.name === name);
    if (index >= 0) flag(unmarked.splice(index, 1)[0], "new");
  }
  const isLed = zone.count > 0 && zone.owner !== null && leaderOf(zone.name) === zone.owner;
  if (isLed) flag(slots[0], "led");
}

function flag(element, word) {
  element.append(h(`span.flag.${word}`, {}, word));
  element.setAttribute("aria-label", `${element.getAttribute("aria-label")}, ${word}`);
}

/** The player whose card has lain longest in a contest. */
function leaderOf(name) {
  if (!store.game.led.includes(name)) return null;
  const zones = store.view.zones.filter((zone) => zone.name === name);
  let unexplained = zones.reduce((sum, zone) => sum + zone.count, 0);
  for (const event of store.events.slice(-LONGEST_TRICK).toReversed()) {
    const isPlayed = store.game.played[event.name]?.[1] === name;
    if (event.to?.name !== name && !isPlayed) continue;
    unexplained -= event.cards?.length ?? 0;
    if (unexplained <= 0) return isPlayed ? event.player : event.to.owner;
  }
  return null;
}

export const isContest = (zone) => !zone.row && store.game.contests.includes(zone.name);
const isWordy = (name) => !store.looks.get(name)?.is_plain;
const isHand = (zone) => zone.sight.startsWith("seen by");
const isOwnHand = (zone) => isHand(zone) && zone.owner === store.view.seat;
const canArrange = (zone, form) =>
  isOwnHand(zone) && form === "spread" && zone.count <= LONGEST_SPREAD && zone.cards.every(Boolean);
const identity = (card) => JSON.stringify(card);

function formOf(zone) {
  const moves = store.view.decision?.moves ?? [];
  const offered = moves.filter((move) => move.zone && zoneKey(move.zone) === zoneKey(zone));
  if (zone.count === 0 || zone.shows_top) return "pile";
  if (zone.row && !store.game.piles.includes(zone.name) && zone.count <= LONGEST_ROW) return "fan";
  const isPickedByPlace =
    zone.is_face_up || zone.told || store.game.picked_by_place.includes(zone.name) || offered.some((m) => m.position);
  if (isPickedByPlace && zone.count <= LONGEST_ROW) return "row";
  if (isHand(zone)) return zone.cards.some(Boolean) ? "spread" : "backs";
  if (zone.sight === "hidden" || store.game.piles.includes(zone.name)) return "pile";
  return new Set(zone.cards.map(identity)).size > LONGEST_SPREAD ? "pile" : "spread";
}

function pile(zone) {
  if (zone.count === 0 && zone.is_size_hidden) return slot(zone, null);
  if (zone.count === 0) return h(".slot.vacant", { "data-in": zoneKey(zone) });
  const isFaceDown = zone.sight === "hidden" && !zone.shows_top && !store.host?.sees_all;
  const depth = Math.min(4, Math.ceil((zone.count - 1) / 6));
  return slot(zone, isFaceDown ? null : zone.cards[0], { style: `--depth:${depth}` });
}

function backs(zone) {
  return zone.cards.slice(0, MOST_BACKS).map(() => slot(zone, null));
}

function row(zone) {
  return zone.cards.map((card, index) => {
    const element = slot(zone, card, { "data-position": index + 1 }, 1, zone.told?.[index]?.words);
    if (card && zone.is_face_up?.[index] === false) {
      element.classList.add("down");
      element.setAttribute("aria-label", `${element.getAttribute("aria-label")}, face down`);
    }
    return element;
  });
}

/** Each card lies on the one before, and leaves its top edge showing. */
function fan(zone) {
  return row(zone).toReversed();
}

function spread(zone) {
  // A view lists a pile from the top, and the top card is drawn last so that it lies on the rest.
  let cards = zone.cards.toReversed();
  const isGrouped = zone.count > (isOwnHand(zone) ? LONGEST_SPREAD : MOST_SINGLES);
  const hasTwins = new Set(zone.cards.map(identity)).size < zone.count;
  const isStock = isGrouped && hasTwins && zone.cards.every(Boolean);
  if (isHand(zone) || isStock) cards = sorted(cards);
  return clusters(zone, cards).flatMap((cluster) => {
    const stacks = new Map();
    for (const [index, card] of cluster.entries()) {
      const isAlike = card ? isGrouped : isHand(zone);
      const key = isAlike ? identity(card) : index;
      stacks.set(key, { card, copies: (stacks.get(key)?.copies ?? 0) + 1 });
    }
    return [...stacks.values()].map(({ card, copies }, index) => {
      const classes = [index === stacks.size - 1 && "cluster-end"];
      return slot(zone, card, { "data-copies": copies, classes }, copies);
    });
  });
}

/** A counter on a card, in the words of a move's label. */
function mark(name, value) {
  if (typeof value === "boolean") return value ? name : `not ${name}`;
  return value === null ? `no ${name}` : `${name} ${value}`;
}

export function slot(zone, card, properties = {}, copies = 1, told = []) {
  const written = (values) => Object.entries(values ?? {}).map(([name, value]) => mark(spaced(name), value));
  const tokens = [...written(card?.present), ...written(card?.tokens)];
  tokens.push(...told);
  const description = [describeCard(card?.name, card), copies > 1 && `${copies} of them`, ...tokens];
  const marks = [copies > 1 && `×${copies}`, ...tokens].filter(Boolean);
  return h(
    ".slot",
    {
      role: "img",
      "aria-label": description.filter(Boolean).join(", "),
      "data-name": card?.name,
      "data-tokens": card && JSON.stringify(card.tokens),
      "data-now": card?.present && JSON.stringify({ present: card.present, text: card.text }),
      "data-in": zone && zoneKey(zone),
      ...properties,
    },
    drawCard(card?.name, card),
    marks.length > 0 && h(".marks", {}, marks.map((words) => h("span", {}, words))),
  );
}
