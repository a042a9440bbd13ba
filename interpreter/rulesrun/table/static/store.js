// All that the page knows.

export const USUAL_TABLE = { notice: null, is_held: false, is_paused: false };

export const store = {
  game: null, // the catalogue
  looks: new Map(), // by card name
  seats: [],
  host: null, // the host's controls; null on a guest's page
  table: USUAL_TABLE, // what the host has done
  view: null, // the table as it is drawn now, which lags while moves are being shown
  events: [],
  story: [], // the events in brief
  hasMoved: false,
  movedAt: 0, // how many events had been shown when this player last moved
  tapped: null, // the `data-spot` of the card that they last picked
  isReading: false, // the table is standing still, for a result to be read
  isSending: false,
  isCatchingUp: false,
  link: "connecting", // or open, lost, closed, replaced
  refusal: "",
};

export const zoneKey = (zone) => `${zone.owner ?? ""}/${zone.name}`;

/** The question that can be answered right now. */
export function openDecision() {
  const isReady = store.link === "open" && !store.isSending && !store.isCatchingUp;
  return (isReady && !store.table.is_held && store.view?.decision) || null;
}

// Storage can be switched off, and then a preference lasts as long as the page.
const preferences = {};

export function preference(name) {
  try {
    return preferences[name] ?? localStorage.getItem(name);
  } catch {
    return null;
  }
}

export function prefer(name, value) {
  preferences[name] = value;
  try {
    localStorage.setItem(name, value);
  } catch {}
}

let draw = () => {};

export function onChange(callback) {
  draw = callback;
}

/** After the player has changed something on this page alone. */
export function redraw() {
  draw({ isForced: true });
}
