// The host's list of the games that were left for another.

import { send } from "./connection.js";
import { openDialog } from "./dialog.js";
import { button, h } from "./dom.js";

export function showEarlier(games) {
  const row = ({ number, when, summary }) =>
    h(
      "tr",
      {},
      h("td", {}, when),
      h("td", {}, summary),
      h("td", {}, button("Resume", () => send("resume", { number }))),
    );
  const note = games.length
    ? "Resuming one keeps the game on the table here too."
    : "None yet. A game is kept here when you start another, or play on from an earlier move.";
  openDialog(
    "Earlier games",
    h("p.note", {}, note),
    games.length > 0 && h("table", {}, games.map(row)),
  );
}
