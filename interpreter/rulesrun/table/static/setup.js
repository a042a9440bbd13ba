// The host's dialogs for starting a game and for seating people.

import { send } from "./connection.js";
import { copyButton, labelled, openDialog } from "./dialog.js";
import { button, byId, fill, h, select } from "./dom.js";
import { store } from "./store.js";
import { nameOf, spaced } from "./words.js";

function kindSelect(kind, onchange, properties) {
  const bots = new Set([...store.host.bots, ...store.seats.map((s) => s.bot).filter(Boolean)]);
  const kinds = store.host.is_shared
    ? [["you", "A person, at this screen"]]
    : [["you", "You, on this page"], ["guest", "A guest, by link"]];
  return select([...kinds, ...[...bots].map((b) => [b, `Bot: ${b}`])], kind, onchange, properties);
}

export function showSetup() {
  const { host, game } = store;
  const kinds = host.seats.map((seat) => seat.kind);
  const seats = h("div");
  const counts = host.player_counts;
  let players = counts.includes(kinds.length) ? kinds.length : counts[0];
  const drawSeats = (count) => {
    players = Number(count);
    while (kinds.length < players) kinds.push(host.bots.at(-1));
    const row = (kind, i) => labelled(`P${i + 1}`, kindSelect(kind, (x) => (kinds[i] = x)));
    fill(seats, kinds.slice(0, players).map(row));
  };
  drawSeats(players);
  const options = host.options.map((option) => [option.name, optionField(option, game.options)]);
  const seed = h("input", { type: "number", min: 0, max: 1e9, placeholder: "random" });
  const onsubmit = (event) => {
    event.preventDefault();
    const given = options.map(([name, f]) => [name, f.type === "checkbox" ? f.checked : f.value]);
    send("new game", {
      seats: kinds.slice(0, players),
      options: Object.fromEntries(given.filter(([, value]) => value !== "")),
      seed: seed.value === "" ? null : Number(seed.value),
    });
  };
  openDialog(
    "New game",
    h(
      "form",
      { onsubmit },
      labelled("Players", select(counts.map((n) => [n, n]), players, drawSeats)),
      seats,
      options.map(([name, field]) => labelled(spaced(name), field)),
      labelled("Seed", seed),
      h("p.note", {}, `The same seed deals the same cards. This game's is ${host.seed}.`),
      host.moves > 0 && h("p.note", {}, "The game on the table will be kept in Earlier games."),
      h(".buttons", {}, h("button.primary", {}, "Deal")),
    ),
  );
}

function optionField({ name, usual, bounds }, current) {
  const value = typeof current[name] === typeof usual ? current[name] : usual;
  if (typeof usual === "boolean") return h("input", { type: "checkbox", checked: value });
  if (typeof usual !== "number") return h("input", { value });
  return h("input", { type: "number", value, min: bounds?.[0], max: bounds?.[1] });
}

export function showSeats() {
  openDialog(
    "Seats and links",
    h("div", { id: "seating" }),
    h("p.note", {}, "A link opens one seat and shows only its cards, while a guest has that seat."),
    h("p.note", {}, "To shut out whoever has a link, make a new one."),
    ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname) &&
      h("p.note", {}, "These links work on this computer only. For others, restart with --invite, or with --host on a home network."),
  );
  drawSeating();
}

/** Keeps the dialog up to date, if it is open. */
export function drawSeating() {
  const { seats } = store.host;
  const row = ({ kind, secret, is_present }, seat) => {
    const change = (x) => send("seats", { seats: seats.map((s, i) => (i === seat ? x : s.kind)) });
    const value = secret && new URL(`../${secret}/`, location.href);
    const link = h("input", { readonly: true, value, "aria-label": `Link for P${seat + 1}` });
    const warning = `${nameOf(seat)}'s present link will stop working for good.`;
    const replace = () => confirm(warning) && send("new link", { seat });
    const renew = button("New link", replace, { "data-key": `new ${seat}` });
    return [
      labelled(nameOf(seat), kindSelect(kind, change, { "data-key": `seat ${seat}` })),
      secret && h(".link", {}, link, copyButton(link), renew, is_present ? "here" : "not here"),
    ];
  };
  const element = byId("seating");
  const state = JSON.stringify([seats, store.seats]);
  if (!element || element.dataset.state === state) return;
  element.dataset.state = state;
  fill(element, seats.map(row));
}
