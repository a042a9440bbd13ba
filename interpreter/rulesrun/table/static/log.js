// The log. On the host's page, an entry leads to the line of the rules that caused it.

import { send } from "./connection.js";
import { isHeadline } from "./board.js";
import { byId, h } from "./dom.js";
import { preference, store } from "./store.js";
import { withNames } from "./words.js";

const LONGEST_LOG = 3000;
const HEADINGS = ["turn", "phase", "final round"];

const isInFull = () => preference("log") === "full";

export function restartLog() {
  byId("log").replaceChildren();
  const lines = isInFull() ? store.events : store.story;
  byId("log").append(...lines.slice(-LONGEST_LOG).map(entry));
  scrollLog();
}

/** Each event says how many of the story's last lines it rewrites, and with what. */
export function extendStory({ retold: { dropped, lines } }) {
  store.story.splice(store.story.length - dropped, dropped, ...lines);
}

export function extendLog(events) {
  if (events.length === 0) return;
  const log = byId("log");
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  for (const event of events) {
    const { dropped, lines } = isInFull() ? { dropped: 0, lines: [event] } : event.retold;
    if (dropped) [...log.querySelectorAll("li:not(.noted)")].slice(-dropped).forEach((x) => x.remove());
    log.append(...lines.map(entry));
  }
  while (log.childElementCount > LONGEST_LOG) log.firstChild.remove();
  if (isAtEnd) scrollLog();
}

export function scrollLog() {
  byId("log").scrollTop = byId("log").scrollHeight;
}

/** For an event, or a line of the story, which begins with the event `at` some place. */
function entry(line) {
  const event = store.events[line.at] ?? line;
  const isDetail = line === event ? !isHeadline(event) : false;
  const style = HEADINGS.includes(line.kind) ? "heading" : isDetail ? "detail" : "headline";
  const properties = { "data-entry": event.entry, classes: [line.is_nested && "nested"] };
  const words = withNames(line.text);
  if (!event.rule) return h(`li.${style}`, properties, h("span", {}, words));
  const onclick = () => send("rule", { entry: event.entry });
  // The log is one stop for the Tab key; the arrow keys move within it.
  const link = h("button", { type: "button", tabindex: -1, title: event.rule, onclick }, words);
  return h(`li.${style}`, properties, link);
}
