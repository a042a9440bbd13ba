// The log. On the host's page, an entry leads to the line of the rules that caused it.

import { send } from "./connection.js";
import { isHeadline } from "./board.js";
import { byId, h } from "./dom.js";
import { store } from "./store.js";
import { withNames } from "./words.js";

const LONGEST_LOG = 3000;

export function restartLog() {
  byId("log").replaceChildren();
  store.events.slice(-LONGEST_LOG).forEach(append);
  scrollLog();
}

export function extendLog(events) {
  if (events.length === 0) return;
  const log = byId("log");
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  events.slice(-LONGEST_LOG).forEach(append);
  while (log.childElementCount > LONGEST_LOG) log.firstChild.remove();
  if (isAtEnd) scrollLog();
}

export function scrollLog() {
  byId("log").scrollTop = byId("log").scrollHeight;
}

/** A small step that is repeated, like drawing a card, gets one entry and a count. */
function append(event) {
  const last = byId("log").lastChild;
  const gist = `${event.rule} ${event.text}`;
  if (event.kind === "move" && last?.dataset.gist === gist) {
    last.firstChild.dataset.times = Number(last.firstChild.dataset.times ?? 1) + 1;
  } else {
    byId("log").append(entry(event));
    Object.assign(byId("log").lastChild.dataset, { gist, entry: event.entry });
  }
}

function entry(event) {
  const isHeading = event.kind === "turn" || event.kind === "phase";
  const style = isHeading ? "heading" : isHeadline(event) ? "headline" : "detail";
  const words = withNames(event.text);
  if (!event.rule) return h(`li.${style}`, {}, h("span", {}, words));
  const onclick = () => send("rule", { entry: event.entry });
  // The log is one stop for the Tab key; the arrow keys move within it.
  const link = h("button", { type: "button", tabindex: -1, title: event.rule, onclick }, words);
  return h(`li.${style}`, {}, link);
}
