// Shows what the server has sent one beat at a time, slowly enough to follow.

import { isHeadline } from "./board.js";
import { extendStory } from "./log.js";
import { afterEvents } from "./picture.js";
import { preference, store, zoneKey } from "./store.js";

export const SPEEDS = { slow: 1.7, normal: 1, fast: 0.45, instant: 0 };
const MOVE_MS = 480;
const HEADLINE_MS = 550;
const SAYING_MS = 1050;
const READING_MS = { least: 2500, each: 900, most: 8000 };
// Events come one to a message, so a beat waits this long for the rest of its kind.
const GATHER_MS = 25;

const queue = [];
let timer = null;
let isSkipping = false;
// What the rules have said or shown in a row, as when hands are compared.
let unread = [];
// What the next events build on. While all decide at once, views run ahead of it, showing the
// player's own choices, which are told again as events when everyone has chosen.
let base = null;
let isBaseHeld = false;
let draw = () => {};

export function onFrame(callback) {
  draw = callback;
}

const chosenSpeed = () => SPEEDS[preference("speed")] ?? 1;

export function slowness() {
  return isSkipping ? 0 : chosenSpeed() * Math.min(1, 70 / queue.length);
}

export function startStory({ events, lines, view }) {
  clearTimeout(timer);
  queue.length = 0;
  timer = null;
  unread = [];
  Object.assign(store, { events, view, isCatchingUp: false, isSending: false, isReading: false });
  store.story = lines;
  store.movedAt = Math.max(0, events.length - 20);
  base = view;
  isBaseHeld = view.is_simultaneous;
  draw({ isNewStory: true, events: [] });
}

export function enqueue(message) {
  queue.push(message);
  store.isCatchingUp = true;
  timer ??= setTimeout(step, GATHER_MS);
}

export function skip() {
  if (timer === null) return;
  clearTimeout(timer);
  // Going on from a result skips nothing else.
  isSkipping = !store.isReading;
  step();
}

function step() {
  const events = [];
  let pause = 0;
  store.isReading = false;
  while (queue.length > 0 && pause === 0) {
    if (queue[0].type === "view") {
      showView(queue.shift().view);
    } else if (unread.length > 1 && clearsAway(queue[0].event)) {
      const { least, each, most } = READING_MS;
      pause = isSkipping ? 0 : Math.min(most, least + each * unread.length) * chosenSpeed();
      store.isReading = pause > 0;
      unread = [];
    } else {
      const beat = takeBeat();
      if (["say", "reveal"].includes(beat[0].kind)) unread.push(...beat);
      else if (isHeadline(beat[0]) || beat[0].kind === "turn" || clearsAway(beat[0])) unread = [];
      store.view = base = afterEvents(base, beat);
      isBaseHeld = false;
      store.events.push(...beat);
      beat.forEach(extendStory);
      events.push(...beat);
      pause = lengthOf(beat) * slowness();
    }
  }
  // With only a view left there is nothing more to wait for.
  if (queue.length === 1 && queue[0].type === "view") showView(queue.shift().view);
  store.isCatchingUp = queue.length > 0;
  draw({ events });
  isSkipping = false;
  timer = pause > 0 ? setTimeout(step, pause) : null;
}

function clearsAway({ kind, source }) {
  if (kind !== "move") return ["phase", "shuffle"].includes(kind);
  const shown = new Set(unread.filter((event) => event.zone).map((event) => zoneKey(event.zone)));
  if (shown.size > 1 && shown.has(zoneKey(source))) return true;
  return base.zones.find((zone) => zoneKey(zone) === zoneKey(source)).sight === "face up";
}

function showView(view) {
  if (view.decision) unread = [];
  store.view = view;
  if (!(isBaseHeld && view.is_simultaneous)) base = view;
  isBaseHeld = view.is_simultaneous;
}

/** One event, or a run of moves that can be watched together. */
function takeBeat() {
  const beat = [queue.shift().event];
  const joins = (next) => {
    if (next?.kind !== beat[0].kind) return false;
    if (next.kind !== "move") return ["reveal", "counter"].includes(next.kind);
    const isPassing = next.source.name === next.to.name;
    if (isPassing !== (beat[0].source.name === beat[0].to.name)) return false;
    return isPassing || !beat.some((earlier) => zoneKey(earlier.to) === zoneKey(next.source));
  };
  while (joins(queue[0]?.event)) beat.push(queue.shift().event);
  return beat;
}

function lengthOf([event]) {
  if (["say", "reveal", "cancel"].includes(event.kind)) return SAYING_MS;
  if (event.kind === "move") return MOVE_MS;
  const isNews = event.player !== store.view.seat || event.cards?.length > 0;
  return isHeadline(event) && isNews ? HEADLINE_MS : 0;
}
