// The end of a game: who won, who came where, and how each score was made.

import { button, h } from "./dom.js";
import { downloadLink } from "./notes.js";
import { showSetup } from "./setup.js";
import { store } from "./store.js";
import { listed, who, withNames } from "./words.js";

export function result() {
  const { standings, tie_break } = store.view;
  const rows = standings.filter((row) => row.score !== null || row.how);
  return [
    h(
      ".question",
      {},
      h("h2", {}, verdict()),
      tie_break && h("p", {}, withNames(tie_break)),
      rows.length > 0 && h("table.standings", { "aria-label": "Standings" }, rows.map(standing)),
    ),
    store.host &&
      h(
        ".answers",
        {},
        store.host.is_shared && downloadLink("Download game and notes"),
        button("Play again", showSetup, { classes: ["primary"] }),
      ),
  ];
}

function verdict() {
  const { winners, seat, is_unfinished, is_draw } = store.view;
  if (winners.length === 0) return is_unfinished ? "The game ran too long" : "Nobody wins";
  if (is_draw) return "The game is a draw";
  if (winners.length === 1 && winners[0] === seat) return "You win!";
  return [listed(winners.map(who)), winners.length > 1 ? " win" : " wins"];
}

function standing({ place, seats, score, how }) {
  return h(
    "tr",
    {},
    h("td.place", {}, `${place}.`),
    h("th", { scope: "row" }, listed(seats.map(who))),
    h("td.points", {}, score !== null && h("b", {}, score)),
    h("td.how", {}, withNames(how)),
  );
}
