// Friends at one screen. Between two players it shows only what all may see.

import { send } from "./connection.js";
import { button, h } from "./dom.js";
import { store } from "./store.js";
import { who } from "./words.js";

/** The prompt, while the game waits for another of the people here. */
export function handOver() {
  const seat = store.host?.hand_to ?? null;
  if (seat === null || store.isCatchingUp) return null;
  const turnTo = (seat, label) =>
    button(label, () => send("watch", { follows: false, seat }), {
      classes: ["primary"],
      "data-choice": "",
    });
  const isHidden = store.view.seat === null;
  const words = isHidden ? ["Pass the screen to ", who(seat)] : [who(seat), " is next"];
  const answer = isHidden ? turnTo(seat, "Show my cards") : turnTo(null, "Hide my cards");
  return [
    h(".question", {}, h("h2", {}, words), isHidden && h("p", {}, "Everyone else, look away.")),
    h(".answers", {}, answer),
  ];
}
