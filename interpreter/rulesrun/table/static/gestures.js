// A finger or a mouse on a card: holding it to read it, dragging it along a hand, tapping twice.

import { byId, h } from "./dom.js";
import { arrange } from "./hands.js";
import { showCard } from "./reference.js";
import { redraw } from "./store.js";

const HOLD_MS = 500;
const DOUBLE_TAP_MS = 500;
const WOBBLE_PX = 10;

// { spot, x, y, timer, isDragged }: the card may be redrawn meanwhile, so it goes by its spot.
let press = null;

export function listenForGestures() {
  addEventListener("pointerdown", begin);
  addEventListener("pointermove", drag);
  addEventListener("pointerup", drop);
  addEventListener("pointercancel", end);
  addEventListener("click", shield, { capture: true });
  addEventListener("contextmenu", (event) => {
    const name = event.target.closest(".slot")?.dataset.name;
    if (!name) return;
    event.preventDefault();
    showCard(name);
  });
}

/** The second half of a double tap would answer the next question, so it lands on this instead. */
function shield({ target, detail, clientX, clientY }) {
  if (detail === 0 || !target.closest("[data-choice]:not(select)")) return;
  const cover = h(".shield", { style: `left:${clientX}px;top:${clientY}px` });
  byId("air").append(cover);
  setTimeout(() => cover.remove(), DOUBLE_TAP_MS);
}

function begin({ target, button, pointerType, clientX: x, clientY: y }) {
  end();
  const { name, spot } = target.closest(".slot")?.dataset ?? {};
  if (!name || button !== 0) return;
  // iOS sends no `contextmenu` for a long press.
  const read = () => {
    end();
    // Lifting the finger must neither play the card nor close the dialog.
    target.addEventListener("touchend", (e) => e.cancelable && e.preventDefault(), { once: true });
    showCard(name);
  };
  press = { spot, x, y, timer: pointerType === "mouse" ? null : setTimeout(read, HOLD_MS) };
}

function dragged() {
  const slots = [...byId("board").querySelectorAll(".arrangeable .slot")];
  return press && slots.find((slot) => slot.dataset.spot === press.spot);
}

function drag({ pointerId, clientX, clientY }) {
  if (!press) return;
  const [dx, dy] = [clientX - press.x, clientY - press.y];
  if (!press.isDragged && Math.hypot(dx, dy) < WOBBLE_PX) return;
  clearTimeout(press.timer);
  const slot = dragged();
  if (!slot) return;
  press.isDragged = true;
  // The click that ends the drag then goes to the board, and plays nothing.
  byId("board").setPointerCapture(pointerId);
  slot.classList.add("dragged");
  slot.style.translate = `${dx}px ${dy}px`;
}

function drop({ clientX, clientY }) {
  const slot = press?.isDragged && dragged();
  end();
  if (!slot) return;
  const distance = (other) => {
    const { left, top, width, height } = other.getBoundingClientRect();
    return Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
  };
  const slots = [...slot.parentNode.children];
  moveCard(slot, slots.indexOf(slots.toSorted((a, b) => distance(a) - distance(b))[0]));
}

function end() {
  clearTimeout(press?.timer);
  const slot = dragged();
  slot?.style.removeProperty("translate");
  // Back in its place at once, to be measured.
  slot?.getBoundingClientRect();
  slot?.classList.remove("dragged");
  press = null;
}

export function moveCard(slot, place) {
  const slots = [...slot.parentNode.children];
  if (!slots[place] || slots[place] === slot) return;
  const others = slots.filter((other) => other !== slot);
  arrange(slot.dataset.in, others.toSpliced(place, 0, slot).map((other) => other.dataset.name));
  redraw();
}
