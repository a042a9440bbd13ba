// Starts Pyodide, puts the program on its disk, and passes messages to and from the table.

const HOME = "https://python.invalid/";
const PACKAGES = "/program";
let playtest = null;

const fail = (error) => postMessage(JSON.stringify({ failure: String(error) }));
addEventListener("unhandledrejection", ({ reason }) => fail(reason));

onmessage = async ({ data: { start, request, download } }) => {
  if (start) await run(start);
  if (request) playtest?.receive(request);
  if (download) postMessage(JSON.stringify({ download: { name: download, text: playtest.download() } }));
};

async function run({ python, program, parcel, entry, lock, stored }) {
  // Pyodide only warns when a browser can't compile it, and then waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...parts) => instantiate(...parts).catch(fail);
  // It fetches its own files, which the page has already checked.
  const headers = { "content-type": "application/wasm" };
  self.fetch = async (address) => new Response(python[String(address).slice(HOME.length)], { headers });
  const load = (name) => import(URL.createObjectURL(new Blob([python[name]], { type: "text/javascript" })));
  const [{ loadPyodide }, core] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  const pyodide = await loadPyodide({
    indexURL: HOME,
    createPyodideModule: core.default,
    lockFileContents: lock,
    env: { PYTHONPATH: PACKAGES },
    fsInit: async (disk) => unpack(new Uint8Array(program), disk),
  });
  // For the browser's console.
  self.pyodide = pyodide;
  const text = new TextDecoder().decode(parcel);
  playtest = pyodide.pyimport(entry).Playtest(text, JSON.stringify(stored), (json) => postMessage(json));
  await playtest.run();
}

function unpack(archive, disk) {
  let at = archive.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, at)))) {
    const path = `${PACKAGES}/${name}`;
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, archive.subarray(at, (at += size)));
  }
}
