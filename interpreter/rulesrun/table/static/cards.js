// Draws a card as card.css describes, and a larger copy of the one under the pointer.

import { byId, h } from "./dom.js";
import { store } from "./store.js";

/** The card as it stands. `now` is what a view says of it: `present` numbers, and their `text`. */
function lookOf(name, now) {
  const look = store.looks.get(name);
  if (!look || !now?.present) return look;
  const values = new Map(look.values);
  const kinds = new Set(look.kinds);
  for (const [column, value] of Object.entries(now.present)) {
    if (value === true) kinds.add(column);
    else if (value === false) kinds.delete(column);
    else if (column !== look.corner_label) values.set(column, String(value));
  }
  const corner = String(now.present[look.corner_label] ?? look.corner);
  return { ...look, values: [...values], kinds: [...kinds], corner, text: now.text ?? look.text };
}

/** A null name is a card seen from behind. */
export function drawCard(name, now) {
  const look = lookOf(name, now);
  if (!look) return h(".card.card-back");
  const ifChanged = (column) => ({ classes: [column in (now?.present ?? {}) && "changed"] });
  const label = look.is_plain ? look.symbol : look.corner_label;
  const values = look.values.map(([column, n]) => h("span", {}, h("b", ifChanged(column), n), ` ${column}`));
  return h(
    ".card",
    { style: look.style, classes: [look.is_plain && "card-plain"] },
    h(".card-name", {}, look.name),
    h(".card-art", {}, look.image ? h("img", { src: look.image, alt: "" }) : look.symbol),
    look.corner && h(".card-corner", ifChanged(label), look.corner, label && h("small", {}, label)),
    look.kinds.length > 0 && h(".card-kinds", {}, look.kinds.join(" · ")),
    look.text && h(".card-text", {}, look.text),
    values.length > 0 && h(".card-values", {}, values),
  );
}

export function describeCard(name, now) {
  const look = lookOf(name, now);
  if (!look) return "a face-down card";
  if (look.is_plain) return name;
  const values = look.values.map(([column, n]) => `${n} ${column}`);
  const corner = `${look.corner} ${look.corner_label}`.trim();
  return [name, corner, ...values, ...look.kinds, look.text].filter(Boolean).join(", ");
}

const READABLE_WIDTH = 80;
let magnified = null;

/** Shows the card in `slot` at a size for reading, or with null, puts it away. */
export function magnify(slot, isByKeyboard = false) {
  magnified?.remove();
  const look = store.looks.get(slot?.dataset.name);
  if (!look || look.is_plain || (!look.text && !slot.dataset.now && slot.offsetWidth > READABLE_WIDTH)) return;
  magnified = h(".magnified", {}, drawCard(look.name, JSON.parse(slot.dataset.now ?? "null")));
  byId("air").append(magnified);
  const at = slot.getBoundingClientRect();
  const { width, height } = magnified.getBoundingClientRect();
  const left = Math.max(8, Math.min(at.left + (at.width - width) / 2, innerWidth - width - 8));
  const beside = [[left, at.top - height - 14], [left, at.bottom + 10]];
  // A pointer can be moved away, but the keyboard must rest somewhere while the question is read.
  const corners = [innerWidth - width - 8, 8].flatMap((x) => [[x, at.bottom - height], [x, 8]]);
  const needed = isByKeyboard ? "#prompt, .herald, .middle .zone, .mine .zone" : "#prompt";
  const boxes = [slot, ...document.querySelectorAll(needed)].map((e) => e.getBoundingClientRect());
  const shared = (from, to, start, end) => Math.max(0, Math.min(to, end) - Math.max(from, start));
  const covered = (x, y, box) =>
    shared(x, x + width, box.left, box.right) * shared(y, y + height, box.top, box.bottom);
  const harm = ([x, y]) => {
    const isCutOff = y < 0 || y + height > innerHeight;
    return boxes.reduce((sum, box) => sum + covered(x, y, box), isCutOff ? width * height : 0);
  };
  const places = isByKeyboard ? [...corners, ...beside] : [...beside, ...corners];
  const [x, y] = places.sort((a, b) => harm(a) - harm(b))[0];
  if (isByKeyboard && store.view.chain.length > 0 && harm([x, y]) > 0) magnified.remove();
  magnified.style.cssText = `left:${x}px;top:${y}px`;
}
