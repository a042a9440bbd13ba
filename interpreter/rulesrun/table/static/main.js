// Joins the parts: messages change the store, and the page is drawn from the store.

import { drawAlerts } from "./alerts.js";
import { drawBoard, fitBoard, isHeadline } from "./board.js";
import { currentChoice, markChoices } from "./choosing.js";
import { connect } from "./connection.js";
import { closeDialog, showInDialog } from "./dialog.js";
import { button, byId, fill, h } from "./dom.js";
import { showEarlier } from "./earlier.js";
import { listenForGestures } from "./gestures.js";
import { drawWelcome, showGuide } from "./guide.js";
import { drawControls, showRule, showScenario } from "./host.js";
import { keepingFocus, listen } from "./input.js";
import { extendLog, restartLog, scrollLog } from "./log.js";
import { animating } from "./motion.js";
import { drawNotes, showNotes } from "./notes.js";
import { enqueue, onFrame, startStory } from "./playback.js";
import { drawPrompt } from "./prompt.js";
import { showReference, showSettings } from "./reference.js";
import { showSeats } from "./setup.js";
import { onChange, openDecision, store, USUAL_TABLE } from "./store.js";
import { spaced } from "./words.js";

const handlers = {
  game({ game }) {
    store.game = game;
    store.looks = new Map(game.cards.map((card) => [card.name, card]));
    drawSoon();
  },
  seats({ seats }) {
    store.seats = seats.seats;
    if (store.view) restartLog();
    drawSoon();
  },
  host({ host }) {
    store.host = host;
    drawSoon();
  },
  table({ table }) {
    store.table = table;
    drawSoon();
  },
  story(message) {
    // A refusal was about the game as it stood, and the move may since have been made.
    store.refusal = "";
    startStory(message);
  },
  event: enqueue,
  view(message) {
    store.isSending = false;
    enqueue(message);
  },
  accepted() {
    // The question stays on show, but closed, until the view that follows the move.
    store.isSending = true;
    store.movedAt = store.events.length;
    store.hasMoved = true;
    drawSoon();
  },
  refused({ text }) {
    store.isSending = false;
    if (!showInDialog(text)) store.refusal = text;
    drawSoon();
  },
  done() {
    if (byId("seating")) return;
    closeDialog();
    isNewGame = true;
  },
  earlier: ({ games }) => showEarlier(games),
  rule: ({ rule }) => showRule(rule),
  scenario: showScenario,
};

let isNewGame = false;
let lastQuestion = "";
let lastTable = "";
let drawnGame = null;
let isDrawDue = false;

function drawSoon() {
  if (isDrawDue) return;
  isDrawDue = true;
  setTimeout(() => isDrawDue && draw(), 30);
}

function draw({ events = [], isNewStory = false, isForced = false } = {}) {
  isDrawDue = false;
  drawAlerts();
  if (!store.view) return;
  drawHeader();
  drawControls();
  drawWelcome();
  if (isNewStory) restartLog();
  else extendLog(events);
  drawNotes();
  const decision = openDecision();
  const question = decision ? JSON.stringify([decision.ticket, currentChoice()]) : "";
  const isNewQuestion = question !== lastQuestion;
  lastQuestion = question;
  // An element that is replaced between a press and its release loses the click.
  const pace = [store.isCatchingUp, store.isReading];
  const table = JSON.stringify([question, store.view, store.seats, hostsPart(), pace]);
  if (isForced || table !== lastTable || events.length > 0 || drawnGame !== store.game) {
    const mayGrow = isNewStory || events.some((event) => event.kind === "phase");
    keepingFocus(() => animating(() => drawTable(mayGrow), events));
  }
  [lastTable, drawnGame] = [table, store.game];
  if (decision && isNewQuestion) revealChoices();
  if (store.isReading) byId("board").querySelector(".herald").scrollIntoView({ block: "nearest" });
  speak(events, isNewQuestion && decision);
  if (isNewStory && isNewGame) {
    isNewGame = false;
    if (store.host.seats.some((seat) => seat.secret && !seat.is_present)) showSeats();
  }
}

function hostsPart() {
  const { host } = store;
  const past = host && host.moment !== null && [host.moment, host.moves];
  return [store.table, host?.seats, host?.revision, host?.hand_to, past];
}

function drawTable(mayGrow) {
  drawBoard();
  drawPrompt(markChoices());
  fitBoard(mayGrow);
}

function drawHeader() {
  const { game, view } = store;
  document.title = `${openDecision() ? "● " : ""}${game.title}`;
  byId("title").textContent = game.title;
  const stage = [
    ...(view.is_over ? ["Game over"] : view.phases.map(spaced)),
    !view.is_over && view.turn !== null && `Turn ${view.turn_number}`,
    !view.is_over && view.is_final_round && "Final round",
    view.direction < 0 && "Anticlockwise",
  ];
  fill(byId("stage"), stage.filter(Boolean).map((words) => h("span", {}, words)));
}

function revealChoices() {
  const board = byId("board");
  // Players can be picked in the prompt too, so only cards are worth scrolling to.
  const offered = [...board.querySelectorAll(".offered")].at(-1);
  for (const element of [board.querySelector(".mine"), offered]) {
    element?.scrollIntoView({ block: "nearest" });
  }
}

function speak(events, decision) {
  const lines = [...events.filter(isHeadline).map((event) => event.text), decision?.prompt, decision?.why];
  if (lines.some(Boolean)) byId("spoken").textContent = lines.filter(Boolean).join(" ");
}

function toggleLog({ target }) {
  target.setAttribute("aria-expanded", document.body.classList.toggle("log-open"));
  scrollLog();
}

fill(
  byId("tools"),
  button([h("span.long", {}, "How to play"), h("b.short", {}, "?")], () => store.view && showGuide(), {
    id: "help",
    "aria-label": "How to play",
  }),
  button("Cards", () => store.view && showReference()),
  button("Note", () => store.view && showNotes(), { id: "notes-button", hidden: true }),
  button("Settings", () => store.view && showSettings()),
  button("Log", toggleLog, { id: "log-toggle", "aria-expanded": "false" }),
);
addEventListener("resize", () => fitBoard(true));
onFrame(draw);
onChange(draw);
listen();
listenForGestures();
connect(
  (message) => handlers[message.type](message),
  (link) => {
    store.link = link;
    if (link === "open") store.table = USUAL_TABLE;
    // Nothing can be answered until the story has been told again.
    store.isSending = true;
    draw();
  },
);
