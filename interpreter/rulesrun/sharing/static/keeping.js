// Keeps the games in the browser's own database, by shelf and number.

const UNSAVED = "This browser can't store the game, so a reload would lose it. Download it as you go.";

const finished = (request, event = "onsuccess") =>
  new Promise((resolve, reject) => {
    request[event] = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** The latest window to open a shelf owns it, and `store` tells any other so by giving false. */
export async function openShelf(name, warn) {
  const owner = Math.random();
  const games = {};
  let database = null;
  try {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.result.createObjectStore("games");
    database = await finished(opening);
    const shelf = database.transaction("games", "readwrite").objectStore("games");
    shelf.put(owner, "owner");
    const all = IDBKeyRange.bound(0, Infinity);
    const [numbers, texts] = await Promise.all([finished(shelf.getAllKeys(all)), finished(shelf.getAll(all))]);
    numbers.forEach((number, at) => (games[number] = texts[at]));
  } catch {
    database = null;
  }
  // What a full disk refused is tried again with the next move.
  let unsaved = {};
  const store = async (changes) => {
    Object.assign(unsaved, changes);
    try {
      const transaction = database.transaction("games", "readwrite");
      const shelf = transaction.objectStore("games");
      if ((await finished(shelf.get("owner"))) !== owner) return false;
      for (const [number, text] of Object.entries(unsaved)) {
        if (text) shelf.put(text, Number(number));
        else shelf.delete(Number(number));
      }
      await finished(transaction, "oncomplete");
      unsaved = {};
      warn("");
    } catch {
      warn(UNSAVED);
    }
    return true;
  };
  return { games, store };
}
