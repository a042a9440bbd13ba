// The host's controls, above the log.

import { send } from "./connection.js";
import { copyButton, openDialog } from "./dialog.js";
import { button, byId, fill, h, select } from "./dom.js";
import { downloadLink } from "./notes.js";
import { drawSeating, showSeats, showSetup } from "./setup.js";
import { store } from "./store.js";
import { nameOf, withNames } from "./words.js";

let drawn = "";

export function drawControls() {
  const { host, view } = store;
  const element = byId("controls");
  element.hidden = !host;
  if (!host) return;
  drawSeating();
  // Redrawing on every move would snatch an open menu or a dragged slider away.
  const state = JSON.stringify([
    [host.seed, host.follows, host.sees_all, host.is_paused],
    [view.seat, store.seats, host.seats.length],
  ]);
  if (state !== drawn) fill(element, controls(host, view));
  drawn = state;
  byId("redo").disabled = !host.can_redo;
  const slider = byId("history");
  slider.max = host.moves;
  if (!slider.matches(":active")) slider.value = host.moment ?? host.moves;
  const [seat, label] = host.last_move ?? [];
  const moment = `Move ${host.moment ?? host.moves} of ${host.moves}`;
  fill(byId("moment"), moment, label && withNames(`: P${seat + 1}, ${label}`));
}

function lookAt(moves) {
  send("look back", { moves: moves >= store.host.moves ? null : Math.max(0, moves) });
}

function controls(host, view) {
  const step = (by) => () => lookAt((store.host.moment ?? store.host.moves) + by);
  const toggle = (label, type, isOn) =>
    button(label, () => send(type, { on: !isOn }), { "aria-pressed": String(isOn) });
  const watch = (value) =>
    send("watch", { follows: value === "own", seat: /^\d/.test(value) ? Number(value) : null });
  const eyes = [
    ["own", "My seat"],
    ...host.seats.map((_, seat) => [seat, `As ${nameOf(seat)}`]),
    ["onlooker", "As an onlooker"],
  ];
  const current = host.follows ? "own" : (view.seat ?? "onlooker");
  const designers = (...elements) => !host.is_shared && elements;
  return [
    button("New game", showSetup),
    button("Earlier games", () => send("earlier games")),
    designers(
      button("Seats", showSeats),
      select(eyes, current, watch, { "aria-label": "Whose view", "data-key": "eyes" }),
      toggle("All cards", "see all", host.sees_all),
      toggle("Pause bots", "pause", host.is_paused),
    ),
    downloadLink("Download"),
    designers(button("Make a test", () => send("scenario"))),
    h("span", { id: "moment", classes: [host.is_shared && "wide"] }),
    h(
      ".history",
      {},
      button("Undo", () => send("undo")),
      button("Redo", () => send("redo"), { id: "redo" }),
      button("‹", step(-1), { "aria-label": "One move back" }),
      h("input", {
        id: "history",
        type: "range",
        min: 0,
        "aria-label": "History",
        "data-key": "history",
        onchange: ({ target }) => lookAt(Number(target.value)),
      }),
      button("›", step(1), { "aria-label": "One move on" }),
    ),
  ];
}

export function showRule({ file, line, first, lines, text }) {
  const row = (source, index) =>
    h(first + index === line ? "mark" : "span", {}, h("i", {}, first + index), `${source}\n`);
  const source = h("pre.source", {}, lines.map(row));
  openDialog(withNames(text), h("p.note", {}, `${file}:${line}`), source);
}

export function showScenario({ text, file, command }) {
  const field = h("textarea", { readonly: true, rows: 16, "aria-label": "The test" }, text);
  openDialog(
    "This position as a test",
    h("p.note", {}, `Paste it at the end of ${file}, making that file if there is none.`),
    field,
    h("p.note", {}, "Say what you expect next, and run: ", h("code", {}, command)),
    h(".buttons", {}, copyButton(field)),
  );
}
