// The host's list of the games that were left for another.

import { send } from "./connection.js";
import { openDialog } from "./dialog.js";
import { button, h } from "./dom.js";

export function showEarlier(games) {
  const row = ({ number, when, summary }) =>
    h(
      "tr",
      {},
      h("td", {}, summary, h("p.note", {}, when)),
      h("td", {}, button("Resume", () => send("resume", { number }))),
    );
  const note = games.length
    ? "If you resume one, the game on the table joins this list."
    : "None yet. A game is kept here when you start another, or play on from an earlier move.";
  openDialog(
    "Earlier games",
    h("p.note", {}, note),
    games.length > 0 && h("table", {}, games.map(row)),
  );
}
