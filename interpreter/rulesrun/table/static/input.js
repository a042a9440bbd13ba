// The keyboard, and pointing at cards, wherever they are on the page.

import { magnify } from "./cards.js";
import { goBack } from "./choosing.js";
import { byId } from "./dom.js";
import { moveCard } from "./gestures.js";
import { skip } from "./playback.js";
import { showCard } from "./reference.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const HOVER_MS = 350;
let usesKeyboard = false;
let hovering = null;
// The choice that last had the keyboard. Each move redraws it, or takes it away.
let place = null;

const choices = () => [...document.querySelectorAll("[data-choice]")];

export function listen() {
  addEventListener("keydown", onKey);
  addEventListener("pointerdown", () => {
    usesKeyboard = false;
    hover(null);
  });
  let under = null;
  addEventListener("pointermove", (event) => {
    const slot = event.target.closest?.(".slot");
    if (event.pointerType === "mouse" && slot !== under) hover((under = slot));
  });
  addEventListener("focusin", ({ target }) => {
    if (usesKeyboard) hover(target.closest(".slot"));
    if ("choice" in target.dataset) place = { ...target.dataset, index: indexInZone(target) };
  });
  byId("board").addEventListener("click", ({ target }) => {
    const slot = target.closest(".slot:not([data-choice])");
    if (slot?.closest(".pile")) slot.closest(".zone").querySelector(".caption button").click();
    else if (slot?.dataset.name) showCard(slot.dataset.name);
  });
}

function hover(slot) {
  clearTimeout(hovering);
  magnify(null);
  if (slot) hovering = setTimeout(() => slot.isConnected && magnify(slot, usesKeyboard), HOVER_MS);
}

function onKey(event) {
  usesKeyboard = true;
  if (byId("dialog").open || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") {
    hover(null);
    if (!goBack()) skip();
  } else if (event.repeat && event.key === "Enter") {
    // A key that is held down would answer one question after another.
    event.preventDefault();
  } else if (STEPS[event.key] && event.shiftKey && event.target.matches(".arrangeable .slot")) {
    event.preventDefault();
    moveCard(event.target, indexInZone(event.target) + STEPS[event.key]);
  } else if (STEPS[event.key] && !event.target.matches("input, select, textarea")) {
    const isInLog = byId("log").contains(event.target);
    const stops = isInLog ? [...byId("log").querySelectorAll("button")] : choices();
    if (stops.length === 0) return;
    event.preventDefault();
    const at = stops.indexOf(event.target);
    const step = STEPS[event.key];
    stops.at(at < 0 ? Math.min(0, step) : (at + step) % stops.length).focus();
  }
}

const indexInZone = (element) => [...element.parentNode.children].indexOf(element);

/** Runs `redraw`, and keeps the keyboard where it was, or on the nearest card of that zone. */
export function keepingFocus(redraw) {
  magnify(null);
  redraw();
  if (!usesKeyboard || document.activeElement !== document.body) return;
  const all = choices();
  const isSame = ({ dataset }) =>
    ["spot", "key", "player"].some((name) => dataset[name] && dataset[name] === place?.[name]);
  const distance = (element) => Math.abs(indexInZone(element) - place.index);
  const near = all.filter(({ dataset }) => dataset.in && dataset.in === place?.in);
  (all.find(isSame) ?? near.sort((a, b) => distance(a) - distance(b))[0] ?? all[0])?.focus();
}
