// Turns the legal moves into things to point at, and a click into a move.
//
// A click that fits one move makes it. One that fits several narrows the choice to them.
// A meld is made by ticking its cards.

import { send } from "./connection.js";
import { byId, h } from "./dom.js";
import { meldsIn } from "./hands.js";
import { openDecision, redraw, store, zoneKey } from "./store.js";

// { ticket, moves, action, cards }: with `action`, its target is being picked. `cards` are those
// ticked so far for a meld.
let narrowed = null;
// The spots of the ticked cards, in order. Identical cards are one move, so only the page knows.
let ticked = [];

export const isMeld = (move) => move.cards.length > 1;
/** Whether a whole zone is meant, and not an unseen card of it. */
export const isPile = ({ zone, cards, position, label }) =>
  zone && cards.length === 0 && !position && !label.includes("a card from ");

/** The moves now on offer, and whether the player can go back to more of them. */
export function currentChoice() {
  const decision = openDecision();
  if (!decision) return null;
  if (narrowed?.ticket === decision.ticket) return { ...narrowed, canGoBack: true };
  const actions = new Set(decision.moves.map((move) => move.action).filter(Boolean));
  const isSole = actions.size === 1 && !decision.moves.some((move) => move.played);
  return { moves: decision.moves, action: isSole ? [...actions][0] : null, canGoBack: false };
}

export function pick(moves) {
  const decision = openDecision();
  if (!decision) return;
  const [first] = moves;
  const isOneAction = moves.every((move) => move.action === first.action);
  // Clicking a card that needs a target shows the target first, even if there is only one.
  const needsTarget = first.played && first.label !== first.action && !currentChoice().action;
  if (moves.length === 1 && !needsTarget) {
    request("move", { label: first.label });
  } else {
    narrowed = { ticket: decision.ticket, moves, action: isOneAction ? first.action : null };
    redraw();
  }
}

/** Makes the meld once its cards are all ticked, unless a longer one has them too. */
function tickForMeld(cards) {
  const { ticket, moves: all } = openDecision();
  const among = (narrowed?.ticket === ticket && (narrowed.among ?? narrowed.moves)) || all;
  const names = cards.map((card) => card.name);
  const moves = among.filter((move) => isMeld(move) && without(names, move.cards).length === 0);
  if (moves.length === 1 && moves[0].cards.length === cards.length) return pick(moves);
  const action = moves.every((move) => move.action === moves[0].action) ? moves[0].action : null;
  narrowed = cards.length > 0 ? { ticket, moves, action, cards, among } : null;
  redraw();
}

function without(names, taken) {
  const left = [...names];
  for (const name of taken) if (left.includes(name)) left.splice(left.indexOf(name), 1);
  return left;
}

/** Those of the player's best split come first, then the most valuable. */
export function bestFirst(moves) {
  const { zones, seat, worths } = store.view;
  const gist = (names) => JSON.stringify(names.toSorted());
  const best = new Set(zones.filter((zone) => zone.owner === seat).flatMap(meldsIn).map(gist));
  const isBest = (move) => best.has(gist(move.cards));
  const better = (a, b) => isBest(b) - isBest(a) || worths[b.label] - worths[a.label];
  return [...moves.filter(isMeld).sort(better), ...moves.filter((move) => !isMeld(move))];
}

/** Leaves a narrowed choice, or else drops `steps` of a move. False if there is no going back. */
export function goBack(steps = 1) {
  if (currentChoice()?.canGoBack) {
    narrowed = null;
    redraw();
  } else if (openDecision()?.open_steps >= steps) {
    request("back", { steps });
  } else {
    return false;
  }
  return true;
}

function takeBack(index) {
  request("take back", { index });
}

function request(type, details) {
  const decision = openDecision();
  if (!decision) return;
  send(type, { ticket: decision.ticket, ...details });
  Object.assign(store, { isSending: true, refusal: "" });
  narrowed = null;
  redraw();
}

/** Makes the board's legal choices clickable, and returns the moves that it found a place for. */
export function markChoices() {
  const choice = currentChoice();
  const chosen = markChosen(choice);
  const pointed = new Set();
  if (!choice) return pointed;
  const isPickingAction = choice.canGoBack && !choice.action && !choice.cards;
  const movesAt = new Map();
  for (const move of choice.moves) {
    if (choice.action && move.played) asTapped(cardsAt(move.played))?.classList.add("chosen");
    const elements = elementsFor(move, choice).filter((element) => !chosen.has(element));
    if (isPickingAction) {
      if (!isMeld(move)) asTapped(elements)?.classList.add("chosen");
      continue;
    }
    for (const element of elements) {
      movesAt.set(element, [...(movesAt.get(element) ?? []), move]);
      pointed.add(move);
    }
  }
  for (const [element, moves] of movesAt) {
    const actions = [...new Set(moves.map((move) => move.action))].filter(Boolean);
    const { name, spot } = element.dataset;
    const isTick = moves.every(isMeld);
    let label = moves.length === 1 ? moves[0].label : actions.join(" or ") || moves[0].label;
    if (isTick) label = name;
    // The action has a button too, and the two must sound different.
    else if (pileOf(moves[0])) label += `${element.matches(".vacant") ? ":" : " from"} the ${pileOf(moves[0]).name}`;
    activate(element, label, () => {
      store.tapped = spot;
      ticked = [...[...chosen].map((other) => other.dataset.spot), spot];
      if (isTick) tickForMeld([...(choice.cards ?? []), { name, zone: zoneAt(element) }]);
      else pick(moves);
    });
    element.classList.add("legal");
    element.closest(".zone")?.classList.add("offered");
    const isUnclear =
      pileOf(moves[0]) || (!choice.action && !moves[0].played && element.matches(".wordy .slot"));
    const cost = moves.every((move) => move.cost === moves[0].cost) && moves[0].cost;
    const verb = [isUnclear && actions.length === 1 && actions[0], cost].filter(Boolean).join(": ");
    if (verb) element.append(h("span.verb", {}, verb));
  }
  return pointed;
}

const asTapped = (slots) => slots.find((slot) => slot.dataset.spot === store.tapped) ?? slots[0];
const zoneAt = (slot) => store.view.zones.find((zone) => zoneKey(zone) === slot.dataset.in);

/** The shared zone that a move does nothing but take from. */
export function pileOf({ action, label }) {
  const isTaking = label === action && Object.hasOwn(store.game.takes, action);
  return isTaking ? { name: store.game.takes[action], owner: null } : null;
}

function markChosen(choice) {
  const taken = new Set();
  const { decision } = store.view;
  const chosen = choice?.cards ?? decision?.chosen ?? [];
  for (const [index, card] of chosen.entries()) {
    const free = cardsAt(card).filter((slot) => !taken.has(slot));
    const own = ticked.map((spot) => free.find((slot) => slot.dataset.spot === spot));
    const element = own.find(Boolean) ?? free[0];
    if (!element || element.dataset.copies > 1) continue;
    taken.add(element);
    element.classList.add("chosen");
    if (!choice || (!choice.cards && decision.open_steps < chosen.length - index)) continue;
    activate(element, `Put back ${card.name}`, () => {
      ticked = [...taken].filter((slot) => slot !== element).map((slot) => slot.dataset.spot);
      if (choice.cards) tickForMeld(chosen.toSpliced(index, 1));
      else takeBack(index);
    });
  }
  return taken;
}

/** The cards still needed, in the first of the player's zones that has the whole meld. */
function cardsForMeld(move, choice) {
  const hasAll = (zone) => without(move.cards, zone.cards.map((card) => card?.name)).length === 0;
  const own = store.view.zones.filter((zone) => zone.owner === store.view.seat);
  const zone = own.find(hasAll);
  const needed = new Set(without(move.cards, choice.cards?.map((card) => card.name) ?? []));
  return zone ? [...needed].flatMap((name) => cardsAt({ name, zone })) : [];
}

function elementsFor(move, choice) {
  if (isMeld(move)) return cardsForMeld(move, choice);
  if (pileOf(move)) return slotsIn(pileOf(move)).slice(-1);
  if (move.played && !choice.action) return cardsAt(move.played);
  if (move.player !== null) {
    // With several actions on offer, a click on a player would be a guess.
    const isClear = choice.action || !move.action;
    return isClear ? [...byId("board").querySelectorAll(`[data-player="${move.player}"]`)] : [];
  }
  if (!move.zone) return [];
  if (move.cards.length === 1) return cardsAt({ ...move, name: move.cards[0] });
  const slots = slotsIn(move.zone);
  if (isPile(move)) return slots.slice(-1);
  return move.position ? slots.filter((s) => s.dataset.position === `${move.position}`) : slots;
}

function slotsIn(zone) {
  const slots = [...byId("board").querySelectorAll(".slot[data-in]")];
  return slots.filter((slot) => slot.dataset.in === zoneKey(zone));
}

function cardsAt({ name, zone, tokens }) {
  const fits = ({ dataset }) =>
    dataset.name === name && (!tokens || dataset.tokens === JSON.stringify(tokens));
  return name === null ? [] : slotsIn(zone).filter(fits);
}

export function activate(element, label, onclick) {
  const description = element.getAttribute("aria-label");
  if (description && description !== label) element.setAttribute("aria-description", description);
  element.setAttribute("role", "button");
  element.setAttribute("aria-label", label);
  element.tabIndex = 0;
  element.dataset.choice = "";
  element.onclick = onclick;
  element.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) onclick();
  };
}
