// Draws the table: the other players along the top, what is shared in the middle, you below.

import { button, byId, fill, h } from "./dom.js";
import { noteOn, showNote } from "./guide.js";
import { store } from "./store.js";
import { hueOf, listed, nameOf, spaced, symbolFor, who, withNames } from "./words.js";
import { drawZone, drawZones, isContest } from "./zones.js";

const HEADLINES = new Set([
  ...["say", "action", "reaction", "event", "choice"],
  ...["cancel", "redirect", "fizzle", "order", "final round"],
]);

const RECENT_EVENTS = 80;
const MOST_HEADLINES = 12;
const SMALLEST_FIT = 0.78;

export const isHeadline = (event) => HEADLINES.has(event.kind);

export function drawBoard() {
  const { seat, players } = store.view;
  const clockwise = Array.from({ length: players }, (_, i) => ((seat ?? -1) + 1 + i) % players);
  const others = clockwise.filter((other) => other !== seat);
  // The first zone is the box, which matters only once something is in it.
  const [box, ...zones] = store.view.zones;
  const shared = zones.filter((zone) => zone.owner === null);
  const contest = clockwise.flatMap((s) => zones.filter((z) => z.owner === s && isContest(z)));
  fill(
    byId("board"),
    h(".others", { "data-count": others.length }, others.map(drawSeat)),
    h(
      "section.middle",
      { "aria-label": "The middle of the table" },
      h(".zones", {}, drawZones(shared), box.count > 0 && h(".aside", {}, drawZone(box))),
      contest.length > 0 && h(".zones.contest", {}, contest.map(drawZone)),
      h(".herald", {}, h(".counters", {}, drawCounters(null)), drawHeadlines()),
    ),
    seat !== null && drawSeat(seat),
  );
}

let fit = 1;

/** Shrinks the cards until the table fits its window. It grows back only when asked to, since a
 *  table that changed size with every move would be hard to watch. */
export function fitBoard(mayGrow) {
  const board = byId("board");
  if (mayGrow) fit = 1;
  board.style.setProperty("--fit", fit);
  while (fit > SMALLEST_FIT && board.scrollHeight > board.clientHeight) {
    board.style.setProperty("--fit", (fit -= 0.06));
  }
}

function drawSeat(seat) {
  const { view } = store;
  const isMine = seat === view.seat;
  const isWaited = !view.is_simultaneous && view.waiting_for.includes(seat);
  const isActive = !view.is_over && (view.turn === seat || (view.turn === null && isWaited));
  const isOut = !view.players_in.includes(seat);
  const hasWon = view.is_over && !view.is_draw && view.winners.includes(seat);
  const bot = store.seats[seat]?.bot;
  const isAway = store.host?.seats[seat]?.kind === "guest" && !store.host.seats[seat].is_present;
  const role = bot ? `${bot} bot` : isMine ? "you" : isAway ? "not here" : "";
  const own = view.zones.filter((zone) => zone.owner === seat);
  const zones = drawZones(own.filter((zone) => (zone.count || zone.row) && !isContest(zone)));
  return h(
    "section.seat",
    {
      style: hueOf(seat),
      "data-seat": seat,
      "aria-label": nameOf(seat),
      classes: [isMine && "mine", (isActive || hasWon) && "active", isOut && "out"],
    },
    h(
      ".nameplate",
      {},
      h(
        ".player",
        { "data-player": seat },
        h("span.avatar", {}, `P${seat + 1}`),
        store.seats[seat]?.name && h("bdi.name", {}, nameOf(seat)),
        role && h("span.role", {}, role),
      ),
      drawPartners(seat),
      isActive && h("span.badge", {}, isMine ? "your turn" : "to play"),
      hasWon && h("span.badge", {}, "winner"),
      isOut && h("span.badge.dim", {}, "out"),
      h(".counters", {}, drawCounters(seat)),
      drawScore(seat),
    ),
    own.length > 0 && h(".zones", {}, isMine ? zones : withPocket(zones)),
  );
}

function drawPartners(seat) {
  const team = store.view.teams?.find((seats) => seats.includes(seat)) ?? [];
  const partners = team.filter((other) => other !== seat).map(who);
  const words = [h("small", {}, "with"), " ", listed(partners)];
  return partners.length > 0 && h("span.counter.partners", {}, words);
}

/** Beside cards that can be read, face-down zones shrink to a short list. */
function withPocket(zones) {
  const closed = zones.filter((zone) => zone.matches(".backs, .pile:has(.card-back)"));
  if (closed.length === 0 || closed.length === zones.length) return zones;
  return [h(".pocket", {}, closed), zones.filter((zone) => !closed.includes(zone))];
}

function drawScore(seat) {
  const { counters, scores } = store.view;
  const counter = counters.find((c) => c.owner === seat && c.name === store.game.score_counter);
  const value = counter?.value ?? scores?.[seat];
  const label = h("small", {}, `${spaced(counter?.name ?? "score")} `);
  return value !== undefined && h("span.score", {}, label, value);
}

function drawCounters(owner) {
  const { counters, on_show } = store.view;
  return [...counters, ...on_show]
    .filter((counter) => counter.owner === owner && counter.value !== null)
    .filter((counter) => owner === null || counter.name !== store.game.score_counter)
    .map(({ name, value }) => {
      const words = [h("small", {}, spaced(name)), " ", h("b", {}, drawValue(value))];
      const note = noteOn(name, "counter", "value");
      if (!note) return h("span.counter", {}, words);
      const properties = { classes: ["counter"], title: note, "data-key": `${owner} ${name}` };
      return button(words, () => showNote(name, note), properties);
    });
}

/** A value that is a colour gets a chip of it, and one that is a suit gets its symbol. */
function drawValue(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return String(value);
  if (/^[a-z]+$/i.test(value) && CSS.supports("color", value)) {
    return [h("i.chip", { style: `background:${value}` }), value];
  }
  return [symbolFor(value), withNames(value)];
}

/** What has happened since the player last moved. Only what is still going on is in large type. */
function drawHeadlines() {
  const events = store.events.slice(Math.max(store.movedAt, store.events.length - RECENT_EVENTS));
  const headlines = events.filter(isHeadline);
  // What the rules say in one breath, such as everyone's hand, is shown whole.
  const said = headlines.length - 1 - headlines.findLastIndex((event) => event.kind !== "say");
  const recent = headlines.slice(-Math.min(Math.max(3, said), MOST_HEADLINES));
  const latest = events.findLast((e) => isHeadline(e) || ["phase", "turn"].includes(e.kind));
  const line = (event) => {
    const isNow = event === latest && !store.view.is_over;
    return h("li", { classes: [isNow && "now"] }, withNames(event.text));
  };
  return h("ul.headlines", {}, recent.map(line));
}
