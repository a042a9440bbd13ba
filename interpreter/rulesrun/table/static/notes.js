// Notes on a game: writing one, and showing each at its place in the log.

import { send } from "./connection.js";
import { closeDialog, openDialog } from "./dialog.js";
import { button, byId, h } from "./dom.js";
import { store } from "./store.js";

// A note that is closed by a slip of the finger is still there on coming back.
let draft = "";

export function downloadLink(label, classes = []) {
  const { file, seed } = store.host;
  const download = `${file.replace(/\.rules$/, "")}-${seed}.json`;
  return h("a.button", { href: "saved-game", download, classes }, label);
}

export function showNotes() {
  const { host } = store;
  // Bots play on while the note is written, and may be ahead of what has been shown.
  const entry = store.isCatchingUp ? (store.events.at(-1)?.entry ?? null) : null;
  const moves = host.moment ?? host.moves;
  const field = h(
    "textarea.prose",
    { rows: 4, maxlength: host.longest_note, required: true, "aria-label": "Your note" },
    draft,
  );
  field.oninput = () => (draft = field.value);
  const onsubmit = (event) => {
    event.preventDefault();
    send("note", { text: field.value, moves, entry });
    draft = "";
    closeDialog();
  };
  openDialog(
    "Notes",
    h(
      "form",
      { onsubmit },
      h("p.note", {}, "Puzzled, bored or delighted? The note stays at this point of the game."),
      field,
      h(".buttons", {}, h("button.primary", {}, "Add note")),
    ),
    host.notes.length > 0 && h("table", {}, host.notes.map(row)),
    host.is_shared && [
      h("p.note", {}, "Nothing leaves this browser. Download the game, and send the designer that file."),
      h(".buttons", {}, downloadLink("Download game and notes")),
    ],
  );
  field.focus();
}

function row(note, index) {
  const act = (type, details) => () => {
    send(type, details);
    closeDialog();
  };
  const moves = note.after_move < store.host.moves ? note.after_move : null;
  const remove = () => confirm("Delete this note?") && act("remove note", { index })();
  return h(
    "tr",
    {},
    h("td", {}, words(note, `${note.heading}, after move ${note.after_move}`)),
    h("td", {}, button("Go there", act("look back", { moves }), { "data-key": `go ${index}` })),
    h("td", {}, button("Delete", remove, { classes: ["quiet"], "data-key": `delete ${index}` })),
  );
}

function words(note, heading) {
  return h(".written", {}, h("b", {}, heading), h("p", { dir: "auto" }, note.text));
}

/** Puts each note before the first line of the log that came after it. */
export function drawNotes() {
  const { host } = store;
  const log = byId("log");
  byId("notes-button").hidden = !host;
  if (!host) return;
  byId("notes-button").textContent = host.notes.length ? `Notes (${host.notes.length})` : "Note";
  const reached = store.isCatchingUp ? (store.events.at(-1)?.entry ?? 0) : Infinity;
  const due = host.notes
    .filter((note) => note.after_move <= (host.moment ?? Infinity) && note.entry <= reached)
    .sort((a, b) => a.after_move - b.after_move);
  const shown = [...log.querySelectorAll(".noted")];
  if (JSON.stringify(due) === `[${shown.map((item) => item.dataset.note)}]`) return;
  const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  for (const item of shown) item.remove();
  const lines = [...log.children];
  for (const note of due) {
    const next = lines.find((line) => Number(line.dataset.entry) >= note.entry) ?? null;
    const item = h("li.noted", { "data-note": JSON.stringify(note) }, words(note, note.heading));
    log.insertBefore(item, next);
  }
  if (isAtEnd) log.scrollTop = log.scrollHeight;
}

/** On a phone the log is out of sight, so the notes of a past moment go across the top. */
export function noteAlerts() {
  const here = store.host?.notes.filter((note) => note.after_move === store.host.moment) ?? [];
  return here.map((note) => ({ tone: "warning", text: `${note.heading}: ${note.text}` }));
}
