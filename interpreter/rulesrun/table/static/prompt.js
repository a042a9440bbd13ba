// The bar under the table: your question and its answers, who is being waited for, or the result.

import { activate, bestFirst, currentChoice, goBack, isMeld, isPile, pick, pileOf } from "./choosing.js";
import { send } from "./connection.js";
import { button, byId, fill, h, select } from "./dom.js";
import { handOver } from "./handover.js";
import { sorted } from "./hands.js";
import { skip } from "./playback.js";
import { result } from "./result.js";
import { openDecision, store } from "./store.js";
import { listed, symbolFor, who, withNames } from "./words.js";
import { slot } from "./zones.js";

const MOST_BUTTONS = 40;

/** `pointed` are the moves that can be made by clicking the table. */
export function drawPrompt(pointed) {
  const decision = openDecision();
  const isOver = store.view.is_over && !store.isCatchingUp;
  const element = byId("prompt");
  if (store.table.is_held) {
    element.className = "held";
    fill(element, held());
    return;
  }
  element.className = decision ? `asking ${decision.kind}` : isOver ? "over" : "waiting";
  const idle = () => (isOver ? result() : (handOver() ?? waiting()));
  fill(element, drawChain(), decision ? question(decision, pointed) : idle());
}

function drawChain() {
  const { chain } = store.view;
  if (chain.length === 0 || !openDecision()) return null;
  const links = chain.map((link) =>
    h("li", { classes: [link.is_cancelled && "cancelled"] }, withNames(link.text)),
  );
  return h("ol.chain", { "aria-label": "Waiting to happen, oldest first" }, links);
}

function question(decision, pointed) {
  const choice = currentChoice();
  const [first] = choice.moves;
  let words = decision.kind === "reaction" ? "Do you want to react?" : decision.prompt;
  const isAiming = choice.action && choice.moves.some((m) => m.action && m.label !== m.action);
  if (isAiming && (choice.canGoBack || !(decision.kind === "reaction" || decision.is_own_prompt))) {
    const isOptional = choice.moves.some((move) => !move.action);
    words = `${choice.action}: ${isOptional ? "you may " : ""}choose ${targetOf(first)}`;
  } else if (choice.canGoBack && !choice.cards) {
    words = "Which do you mean?";
  }
  const hint = store.view.hints.find((x) => x.label);
  const { picked, open_steps: steps } = decision;
  const canTakeBack = !choice.canGoBack && picked > 0 && steps > 0;
  const needsTip = pointed.size > 0 && decision.kind !== "reaction";
  const detail = isAiming && decision.kind !== "reaction" && shared(choice.moves, "detail");
  return [
    h(
      ".question",
      {},
      h("h2", {}, withNames(words)),
      decision.why && h("p.why", {}, withNames(decision.why)),
      hint && h("p", {}, `${hint.label}: `, h("span.combo", {}, hint.text)),
      detail && h("p", {}, detail),
      !hint && !detail && !decision.why && needsTip && h("p", {}, "Pick what is outlined in gold."),
    ),
    h(
      ".answers",
      {},
      answers(choice, pointed, decision.kind === "reaction"),
      anyAmount(choice),
      canTakeBack && quiet("Take back", () => goBack()),
      (choice.canGoBack || steps > picked) && quiet("Back", () => goBack(picked + 1)),
    ),
  ];
}

/** A box for the amounts between those that have buttons. */
function anyAmount({ moves, action }) {
  const [low, high] = moves.find((move) => move.range && move.action === (action ?? null))?.range ?? [];
  if (!(high - low >= moves.filter((move) => move.range).length)) return null;
  const about = `Any amount from ${low} to ${high}`;
  const limits = { min: low, max: high, step: 1, required: true, placeholder: `${low} to ${high}` };
  const box = h("input", { type: "number", "aria-label": about, ...limits });
  const onsubmit = (event) => {
    event.preventDefault();
    pick([{ label: `${action ?? ""} ${box.valueAsNumber}`.trim() }]);
  };
  return h("form.amount", { onsubmit }, box, h("button.primary", {}, action ?? "Choose"));
}

/** What all the moves have in that field, if they agree. */
const shared = (moves, field) => moves.every((m) => m[field] === moves[0][field]) && moves[0][field];

function targetOf(move) {
  if (isMeld(move)) return "its cards";
  if (isPile(move)) return "a pile";
  return move.player !== null ? "a player" : move.zone ? "a card" : "one";
}

function quiet(label, onclick) {
  return button(label, onclick, { classes: ["quiet"], "data-choice": "" });
}

function answers(choice, pointed, isReaction) {
  const groups = new Map();
  for (const move of bestFirst(choice.moves)) {
    const key = move.action && !choice.action && !choice.canGoBack ? move.action : move;
    groups.set(key, [...(groups.get(key) ?? []), move]);
  }
  const shown = [...groups].filter(([key, [move]]) => {
    const isOnTable = pointed.has(move) && move.player === null && !isMeld(move) && !pileOf(move);
    return typeof key === "string" ? isReaction || !(move.played && pointed.has(move)) : !isOnTable;
  });
  if (shown.length > MOST_BUTTONS) return longList(shown.map(([, moves]) => moves));
  return shown.map(([, moves]) => answer(moves, choice, isReaction));
}

function answer(moves, choice, isReaction) {
  const [move] = moves;
  const isPlainCard = move.cards.length === 1 && move.zone && (choice.action || !move.action);
  if (isPlainCard && !choice.moves.some((m) => m !== move && m.cards[0] === move.cards[0])) {
    const card = slot(null, { name: move.cards[0] }, { classes: ["legal"] });
    activate(card, move.label, () => pick(moves));
    return card;
  }
  let label = moves.length > 1 ? `${move.action}…` : move.label;
  if (choice.action && move.action && label !== move.action) {
    const target = label.slice(move.action.length + 1);
    label = choice.canGoBack ? target.replace(/^on /, "") : label;
  }
  if (moves.length === 1 && isMeld(move)) label = inShort(label, move.cards);
  if (moves.length === 1 && move.caption) label = move.caption;
  const cost = shared(moves, "cost");
  const detail = shared(moves, "detail") || (isReaction && store.looks.get(move.action)?.text);
  // Once the action is settled, the question above the buttons says what it does.
  const isTold = !isReaction && choice.action && move.label !== move.action;
  const small = [cost && `Costs ${cost}.`, !isTold && detail].filter(Boolean).join(" ");
  const isAmongActions = choice.moves.some((other) => other.action);
  const isRefusal = !move.action && (isAmongActions || /^\(?Decline\)?$/.test(label));
  return button(
    [symbolFor(label), withNames(label), small && h("small", { "aria-hidden": "true" }, withNames(small))],
    () => pick(moves),
    {
      classes: [isRefusal ? "quiet" : "primary"],
      "aria-description": small || null,
      "data-choice": "",
      "data-key": move.label,
    },
  );
}

/** `Run: 3♣ 4♣ 5♣`, if they are playing cards. */
function inShort(label, names) {
  const looks = sorted(names.map((name) => store.looks.get(name)));
  if (!looks.every((look) => look.is_plain && look.symbol)) return label;
  return `${label.split(": ")[0]}: ${looks.map((look) => look.corner + look.symbol).join(" ")}`;
}

const nameFor = ([move, other]) => (other ? move.action : (move.caption ?? move.label));

function longList(groups) {
  const labels = groups.map((moves, i) => [i, nameFor(moves)]);
  const list = select(labels, 0, () => {}, { "aria-label": "Your answer", "data-choice": "" });
  return [list, button("Choose", () => pick(groups[list.value]), { classes: ["primary"] })];
}

function held() {
  const revision = store.host?.revision;
  if (!revision) {
    const why = "The host has edited the rules, and is choosing how this game goes on.";
    return h(".question", {}, h("h2", {}, "The table is on hold"), h("p", {}, why));
  }
  const { moves, reason } = revision;
  const back = moves === null ? "Replay it" : `Go back to move ${moves} of ${store.host.moves}`;
  return [
    h(
      ".question",
      {},
      h("h2", {}, "Your edit changes this game's past, so the table is on hold"),
      h("p", {}, withNames(`Under the new rules, ${reason}. The game so far is kept either way.`)),
    ),
    h(
      ".answers",
      {},
      button("Finish under the old rules", () => send("old rules"), { classes: ["primary"] }),
      button(`${back}, under the new rules`, () => send("new rules")),
    ),
  ];
}

function waiting() {
  const { view, host } = store;
  if (host && host.moment !== null) {
    return [
      h(".question", {}, h("h2", {}, `Looking back: after move ${host.moment} of ${host.moves}`)),
      h(
        ".answers",
        {},
        button("Play on from here", () => send("rewind", { moves: host.moment })),
        button("Back to now", () => send("look back", { moves: null }), { classes: ["primary"] }),
      ),
    ];
  }
  const others = view.waiting_for.filter((seat) => seat !== view.seat);
  let words = ["Waiting for ", others.length > 0 ? listed(others.map(who)) : "the table", "…"];
  if (view.is_simultaneous) words = "Waiting until everyone has chosen…";
  if (store.isCatchingUp) words = withNames(lastTold()?.text ?? "");
  const isPaused = host?.is_paused && !store.isCatchingUp;
  return [
    h(".question", {}, h("h2", {}, words), isPaused && h("p", {}, "The bots are paused.")),
    h(
      ".answers",
      {},
      store.isCatchingUp &&
        button(store.isReading ? "Continue" : "Skip", skip, { classes: ["quiet"] }),
      isPaused && button("Let them play", () => send("pause", { on: false })),
    ),
  ];
}

const lastTold = () => store.events.findLast((event) => !store.isReading || event.kind === "say");
