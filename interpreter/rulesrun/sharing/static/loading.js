// Gets what the worker needs, out of the page or from the CDN.

import { byId } from "./dom.js";
import { Explained, showProgress } from "./splash.js";

const LONGEST_SILENCE_MS = 30_000;
const UNREACHABLE =
  "This game needs to download Python the first time, and cdn.jsdelivr.net could not be reached. " +
  "Check that you are online, or ask the designer for a page that needs no network.";
const ALTERED =
  "The copy of Python that arrived is not the one that this game was made with, so it was not run. " +
  "A network's sign-in page or filter can cause that. Try another network, or ask the designer " +
  "for a page that needs none.";

export async function unpacked(id) {
  const text = byId(id).textContent;
  const bytes = Uint8Array.fromBase64?.(text) ?? (await (await fetch(`data:;base64,${text}`)).blob());
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).arrayBuffer();
}

export async function fetchPython({ python, addresses }) {
  const total = python.reduce((sum, file) => sum + file.size, 0);
  const arrived = new Map();
  const get = async (file) => {
    if (addresses.length === 0) return unpacked(file.name);
    const count = (size) => {
      arrived.set(file, size);
      showProgress([...arrived.values()].reduce((a, b) => a + b), total);
    };
    let problem = UNREACHABLE;
    for (const address of addresses) {
      const blob = await downloaded(address + file.name, count).catch(() => null);
      const content = blob && (await verified(blob, file.integrity).catch(() => null));
      if (content) return content;
      if (blob) problem = ALTERED;
    }
    throw new Explained(problem);
  };
  const contents = await Promise.all(python.map(get));
  showProgress(total, total);
  return Object.fromEntries(python.map((file, at) => [file.name, contents[at]]));
}

async function downloaded(address, count) {
  const stopper = new AbortController();
  let timer = null;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => stopper.abort(), LONGEST_SILENCE_MS);
  };
  wait();
  const response = await fetch(address, { signal: stopper.signal, referrerPolicy: "no-referrer" });
  if (!response.ok) return null;
  const reader = response.body.getReader();
  const pieces = [];
  let size = 0;
  for (let piece; (piece = (await reader.read()).value); wait()) {
    pieces.push(piece);
    count((size += piece.length));
  }
  clearTimeout(timer);
  return new Blob(pieces);
}

/** A fetch that checks as it goes shows no progress, and plain HTTP has no `crypto.subtle`. */
async function verified(blob, integrity) {
  const address = URL.createObjectURL(blob);
  try {
    return await (await fetch(address, { integrity })).arrayBuffer();
  } finally {
    URL.revokeObjectURL(address);
  }
}
