// Turns the legal moves into things to point at, and a click into a move.
//
// A click that fits one move makes it. One that fits several narrows the choice to them.

import { send } from "./connection.js";
import { byId, h } from "./dom.js";
import { openDecision, store, zoneKey } from "./store.js";

// { ticket, moves, action }: with `action`, its target is being picked.
let narrowed = null;
let redraw = () => {};

export function onChoice(callback) {
  redraw = callback;
}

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

export function goBack() {
  narrowed = null;
  redraw();
}

export function takeBack(index) {
  request("take back", { index });
}

function request(type, details) {
  const decision = openDecision();
  if (!decision) return;
  send(type, { ticket: decision.ticket, ...details });
  Object.assign(store, { isSending: true, refusal: "" });
  goBack();
}

/** Makes the board's legal choices clickable, and returns the moves that it found a place for. */
export function markChoices() {
  const chosen = markChosen();
  const choice = currentChoice();
  const pointed = new Set();
  if (!choice) return pointed;
  const isPickingAction = choice.canGoBack && !choice.action;
  const movesAt = new Map();
  for (const move of choice.moves) {
    if (choice.action && move.played) cardsAt(move.played)[0]?.classList.add("chosen");
    for (const element of elementsFor(move, choice).filter((e) => !chosen.has(e))) {
      if (isPickingAction) {
        element.classList.add("chosen");
        break;
      }
      movesAt.set(element, [...(movesAt.get(element) ?? []), move]);
      pointed.add(move);
    }
  }
  for (const [element, moves] of movesAt) {
    const actions = [...new Set(moves.map((move) => move.action))].filter(Boolean);
    const label = moves.length === 1 ? moves[0].label : actions.join(" or ") || moves[0].label;
    activate(element, label, () => pick(moves));
    element.classList.add("legal");
    element.closest(".zone")?.classList.add("offered");
    const isUnclear = !choice.action && !moves[0].played && element.matches(".wordy .slot");
    if (isUnclear && actions.length === 1) element.append(h("span.verb", {}, actions[0]));
  }
  return pointed;
}

function markChosen() {
  const taken = new Set();
  const chosen = store.view.decision?.chosen ?? [];
  for (const [index, card] of chosen.entries()) {
    const element = cardsAt(card).find((slot) => !taken.has(slot));
    if (!element || element.dataset.copies > 1) continue;
    taken.add(element);
    element.classList.add("chosen");
    if (openDecision()) activate(element, `Put back ${card.name}`, () => takeBack(index));
  }
  return taken;
}

function elementsFor(move, choice) {
  if (move.played && !choice.action) return cardsAt(move.played);
  if (move.player !== null) {
    // With several actions on offer, a click on a player would be a guess.
    const isClear = choice.action || !move.action;
    return isClear ? [...byId("board").querySelectorAll(`[data-player="${move.player}"]`)] : [];
  }
  if (!move.zone) return [];
  if (move.cards.length === 1) return cardsAt({ ...move, name: move.cards[0] });
  const slots = slotsIn(move.zone);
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
