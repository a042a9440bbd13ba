"""Finds the user's Chrome, Edge or Chromium, and has it turn a page into a PDF.

It is driven through its DevTools protocol. With `--print-to-pdf`, Chrome on macOS may never exit,
a Snap can't read our temporary files, and the page could tell us nothing.
"""

from __future__ import annotations

import base64
import contextlib
import json
import os
import queue
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urlsplit

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from rulesrun.printing.sizes import INCH, Size
from rulesrun.syntax.diagnostics import Diagnostic, UsageError

SETTING = "RULESRUN_BROWSER"
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_ON_PATH = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
)
_FLAGS = (
    "--headless",
    "--remote-debugging-port=0",
    "--disable-gpu",
    "--no-first-run",
    "--disable-extensions",
    # Or macOS and Linux may ask for the user's password.
    "--use-mock-keychain",
    "--password-store=basic",
    # Or Edge may hand over to a second process, and we would lose sight of it.
    "--edge-skip-compat-layer-relaunch",
    # Neither the page nor the browser itself can reach any address.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
)
_SECONDS_TO_START = 60
_SECONDS_TO_ANSWER = 600
# The browser drops a message that is very large.
_PIECE = 4_000_000


class _Failed(Exception):
    pass


def find_browser() -> str:
    if chosen := os.environ.get(SETTING, "").strip('"'):
        places, message = [chosen], f"{SETTING} is `{chosen}`, which is not a program."
    else:
        places = [*_usual_places(), *_ON_PATH]
        message = "PDFs and pictures need Chrome, Edge or Chromium: install one, and try again."
    for found in filter(None, map(shutil.which, places)):
        return found
    raise UsageError(Diagnostic(message))


def _usual_places() -> list[str]:
    roots = map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))
    folders = ("/Applications", os.path.expanduser("~/Applications"))
    return {
        "win32": [os.path.join(root, path) for root in roots if root for path in _ON_WINDOWS],
        "darwin": [f"{at}/{app}.app/Contents/MacOS/{app}" for app in _ON_MACOS for at in folders],
    }.get(sys.platform, [])


class Tab:
    """A blank page has no folder, so nothing written into it can read a file."""

    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self._asked = 0
        self._session: dict[str, str] = {}
        target = self._ask("Target.createTarget", url="about:blank")
        self._session = self._ask("Target.attachToTarget", **target, flatten=True)
        self._ask("Emulation.setEmulatedMedia", media="print")

    def show(self, page: str) -> None:
        self.run("void document.open()")
        for at in range(0, len(page), _PIECE):
            self.run(f"document.write({json.dumps(page[at : at + _PIECE])})")
        self.run("new Promise((done) => { onload = () => done(); document.close(); })")

    def run(self, script: str) -> Any:
        answer = self._ask(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in answer:
            raise _Failed(answer["result"].get("description", "a script failed"))
        return answer["result"].get("value")

    def pdf(self, paper: Size) -> bytes:
        stream = self._ask(
            "Page.printToPDF",
            paperWidth=paper.width / INCH,
            paperHeight=paper.height / INCH,
            printBackground=True,
            transferMode="ReturnAsStream",
            **{f"margin{side}": 0 for side in ("Top", "Right", "Bottom", "Left")},
        )["stream"]
        data = bytearray()
        while True:
            piece = self._ask("IO.read", handle=stream, size=_PIECE)
            text = piece["data"]
            data += base64.b64decode(text) if piece.get("base64Encoded") else text.encode()
            if piece["eof"]:
                return bytes(data)

    def _ask(self, method: str, **params: object) -> Any:
        self._asked += 1
        question = {"id": self._asked, "method": method, "params": params}
        self._connection.send(json.dumps(question | self._session))
        while True:
            answer = json.loads(self._connection.recv(_SECONDS_TO_ANSWER))
            if answer.get("method") == "Inspector.targetCrashed":
                raise _Failed("it crashed")
            if answer.get("id") == self._asked:
                if "error" in answer:
                    raise _Failed(answer["error"]["message"])
                return answer["result"]


@contextlib.contextmanager
def opened_tab() -> Iterator[Tab]:
    """In a browser of its own, which shares nothing with the user's. Raises UsageError."""
    program = find_browser()
    try:
        with _started(program) as address:
            # Given a socket, the library won't go through a proxy of the user's.
            direct = socket.create_connection(("127.0.0.1", urlsplit(address).port))
            with connect(address, sock=direct, max_size=None, compression=None) as connection:
                try:
                    yield Tab(connection)
                finally:
                    with contextlib.suppress(OSError, WebSocketException):
                        connection.send(json.dumps({"id": 0, "method": "Browser.close"}))
    except (_Failed, OSError, WebSocketException) as error:
        message = f"`{program}` could not draw the pages: {str(error).rstrip('.')}."
        hint = f"Update it, or set {SETTING} to the path of another Chrome, Edge or Chromium."
        raise UsageError(Diagnostic(message, None, hint)) from None


@contextlib.contextmanager
def _started(program: str) -> Iterator[str]:
    # It refuses to start its sandbox as root.
    as_root = ["--no-sandbox"] if sys.platform != "win32" and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(prefix="rulesrun-", ignore_cleanup_errors=True) as profile:
        process = subprocess.Popen(
            [program, *_FLAGS, *as_root, f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            errors="replace",
        )
        addresses: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=_listen, args=(process.stderr, addresses), daemon=True).start()
        try:
            address = ""
            with contextlib.suppress(queue.Empty):
                address = addresses.get(timeout=_SECONDS_TO_START)
            if not address:
                raise _Failed("it did not start")
            yield address
        finally:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(3)
            process.kill()
            process.wait()


def _listen(lines: Iterable[str], addresses: queue.SimpleQueue[str]) -> None:
    """Reads to the end, since a full pipe would stall the browser."""
    for line in lines:
        if found := re.search(r"DevTools listening on (ws://\S+)", line):
            addresses.put(found[1])
    addresses.put("")
