// Notices across the top of the table.

import { send } from "./connection.js";
import { button, byId, fill, h } from "./dom.js";
import { noteAlerts } from "./notes.js";
import { store } from "./store.js";
import { counted } from "./words.js";

const LINKS = {
  lost: "The connection is lost. Trying again…",
  closed: "This link doesn't open a seat now. Ask the host to give it back, or for a new link.",
  replaced: "This link is open in too many windows. Reload to use this one.",
};
const GOOD_NEWS_MS = 6000;
const dismissed = new Set();
let drawn = "";

export function drawAlerts() {
  const alerts = current().filter((alert) => alert && !dismissed.has(alert.id));
  if (JSON.stringify(alerts) === drawn) return;
  drawn = JSON.stringify(alerts);
  fill(byId("alerts"), alerts.map(draw));
}

function current() {
  const { host, refusal, link, table } = store;
  const { notice, problems = [], fault = [], image_problems: warnings = [], trouble } = host ?? {};
  return [
    LINKS[link] && { tone: "error", text: LINKS[link] },
    refusal && fault.length === 0 && { tone: "warning", text: refusal, id: "refusal" },
    table.notice && { ...table.notice, tone: "warning" },
    !host && table.is_paused && { tone: "warning", text: "The host has paused the bots." },
    host?.revision &&
      !table.is_held && {
        tone: "warning",
        text: "This game goes on under the old rules. A new game will have your edit.",
        request: ["Use it now", "new rules"],
        id: host.revision.reason,
      },
    ...noteAlerts(),
    trouble && { tone: "error", text: trouble },
    problems.length > 0 && {
      tone: "error",
      text: "The saved rules can't be used yet, so this game goes on under the old ones.",
      details: problems,
    },
    fault.length > 0 && {
      tone: "error",
      text: host.is_shared
        ? "A move ran into a mistake in the rules. Please download the game for its designer."
        : "A move ran into a mistake in the rules. Fix it and save, and the move will be made.",
      details: fault,
    },
    notice &&
      problems.length === 0 && { ...notice, tone: notice.is_warning ? "warning" : "good" },
    warnings.length > 0 && {
      tone: "warning",
      text: `${counted(warnings.length, "picture")} can't be shown`,
      details: warnings,
      id: warnings.join(),
    },
  ];
}

function draw({ tone, text, details, request, id }) {
  const dismiss = () => {
    if (id === "refusal") store.refusal = "";
    else dismissed.add(id);
    drawAlerts();
  };
  if (tone === "good") setTimeout(dismiss, GOOD_NEWS_MS);
  const summary = h("summary", {}, text);
  return h(
    `.alert.${tone}`,
    {},
    details
      ? h("details", { open: tone === "error" }, summary, h("pre", {}, details.join("\n\n")))
      : h("p", {}, text),
    request && button(request[0], () => send(request[1])),
    id && button("✕", dismiss, { classes: ["quiet"], "aria-label": "Dismiss" }),
  );
}
