// The keyboard and the pointer, wherever they are on the page.

import { magnify } from "./cards.js";
import { currentChoice, goBack } from "./choosing.js";
import { byId } from "./dom.js";
import { skip } from "./playback.js";
import { showCard } from "./reference.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const HOVER_MS = 350;
let usesKeyboard = false;
let hovering = null;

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
  addEventListener("focusin", ({ target }) => usesKeyboard && hover(target.closest(".slot")));
  byId("board").addEventListener("click", ({ target }) => {
    const slot = target.closest(".slot:not([data-choice])");
    if (slot?.closest(".pile")) slot.closest(".zone").querySelector(".caption button").click();
    else if (slot?.dataset.name) showCard(slot.dataset.name);
  });
  // A long press on a phone: the way to read a card that a tap would play.
  addEventListener("contextmenu", (event) => {
    const name = event.target.closest(".slot")?.dataset.name;
    if (!name) return;
    event.preventDefault();
    showCard(name);
  });
}

function hover(slot) {
  clearTimeout(hovering);
  magnify(null);
  if (slot) hovering = setTimeout(() => slot.isConnected && magnify(slot), HOVER_MS);
}

function onKey(event) {
  usesKeyboard = true;
  if (byId("dialog").open || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") {
    hover(null);
    if (currentChoice()?.canGoBack) goBack();
    else skip();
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

/** Runs `redraw`, and keeps the keyboard among the choices. */
export function keepingFocus(redraw, isSameQuestion) {
  const index = isSameQuestion ? choices().indexOf(document.activeElement) : 0;
  magnify(null);
  redraw();
  if (usesKeyboard && document.activeElement === document.body) {
    choices()[Math.max(0, index)]?.focus();
  }
}
