// Takes the place of the table's socket: the other end is Python, in a worker.

import { byId, h } from "./dom.js";
import { openShelf } from "./keeping.js";
import { fetchPython, unpacked } from "./loading.js";
import { endSplash, showFailure, showSplash, warn } from "./splash.js";

const settings = JSON.parse(byId("settings").textContent);
const pictures = new Map(settings.pictured.map(([name, at]) => [name, settings.pictures[at]]));
let worker = null;

export function connect(onMessage, onLink) {
  showSplash(settings);
  start(onMessage, onLink).catch(showFailure);
}

export function send(type, details = {}) {
  worker?.postMessage({ request: JSON.stringify({ type, ...details }) });
}

async function start(onMessage, onLink) {
  // Browsers start no module worker from a blob on a page that was opened as a file.
  worker = new Worker(settings.worker, { type: "module" });
  worker.onerror = (event) => showFailure(new Error(event.message));
  const [shelf, python, program, parcel] = await Promise.all([
    openShelf(settings.shelf, warn),
    fetchPython(settings),
    unpacked("program"),
    unpacked("parcel"),
  ]);
  let isOpen = false;
  const handle = async ({ store, messages, download, failure }) => {
    if (failure) showFailure(new Error(failure));
    if (download) saveAs(download);
    if (store && !(await shelf.store(store))) {
      worker.terminate();
      worker = null;
      onLink("replaced");
    }
    if (!messages || !worker) return;
    if (!isOpen) {
      isOpen = true;
      endSplash(settings);
      onLink("open");
    }
    for (const message of messages) onMessage(withPictures(message));
  };
  // In turn, so that no move is shown before it is stored.
  let last = Promise.resolve();
  worker.onmessage = ({ data }) => (last = last.then(() => handle(JSON.parse(data))).catch(reportError));
  const { entry, lock } = settings;
  const start = { python, program, parcel, entry, lock, stored: shelf.games };
  worker.postMessage({ start }, [program, parcel, ...Object.values(python)]);
}

function withPictures(message) {
  for (const card of message.type === "game" ? message.game.cards : []) {
    if (pictures.has(card.name)) Object.assign(card, { image: pictures.get(card.name), is_plain: false });
  }
  return message;
}

// The table links to the server's copy of the game, which here has to be asked for.
addEventListener("click", (event) => {
  const link = event.target.closest('a[href="saved-game"]');
  if (!link) return;
  event.preventDefault();
  worker?.postMessage({ download: link.download });
});

function saveAs({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: name }).click();
}
