"""A public HTTPS address for the table: a Quick Tunnel, run by the user's own `cloudflared`."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from rulesrun.syntax.diagnostics import Diagnostic, UsageError, printable

_INSTALL = {
    "win32": "Run `winget install --id Cloudflare.cloudflared`, then open a new terminal.",
    "darwin": "Run `brew install cloudflared`, or download it from {page}",
}
_DOWNLOADS = "https://github.com/cloudflare/cloudflared/releases"
# It stands alone in a box. A failure names https://api.trycloudflare.com/tunnel, which is not it.
_ADDRESS = re.compile(r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s+\|")
_CONNECTED = "Registered tunnel connection"
# How a user gets past a network that blocks its usual protocol.
_KEPT_SETTING = "TUNNEL_TRANSPORT_PROTOCOL"
SECONDS_TO_CONNECT = 60
# Ctrl+C reaches it as well as us, and it may stop first.
SECONDS_BEFORE_MISSED = 4


def find_cloudflared() -> str:
    if found := shutil.which("cloudflared"):
        return found
    message = "`--invite` needs Cloudflare's free program `cloudflared`, which I can't find."
    hint = _INSTALL.get(sys.platform, "Download it from {page}").format(page=_DOWNLOADS)
    raise UsageError(Diagnostic(message, None, hint))


@contextlib.contextmanager
def tunnel_to(origin: str, program: str, if_lost: Callable[[], None]) -> Iterator[str]:
    """Gives the public address, for as long as the block runs. Raises UsageError."""
    with contextlib.ExitStack() as closing:
        folder = closing.enter_context(
            tempfile.TemporaryDirectory(prefix="rulesrun-", ignore_cleanup_errors=True)
        )
        # The user's settings for other tunnels could send guests somewhere else.
        settings = Path(folder, "config.yml")
        settings.write_text("no-autoupdate: true\n")
        environment = {
            name: value
            for name, value in os.environ.items()
            if name == _KEPT_SETTING or not name.startswith("TUNNEL_")
        }
        try:
            process = subprocess.Popen(
                [program, "tunnel", "--config", str(settings), "--url", origin],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env=environment,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            message = f"I can't run `{program}`: {error.strerror}."
            raise UsageError(Diagnostic(message, None, "Install it again.")) from None
        tunnel = _Tunnel(process, if_lost)
        closing.callback(tunnel.close)
        with _before_being_ended(closing.close):
            yield tunnel.address()


class _Tunnel:
    def __init__(self, process: subprocess.Popen[str], if_lost: Callable[[], None]) -> None:
        self._process = process
        self._if_lost = if_lost
        self._address = self._last_words = ""
        self._is_connected = False
        self._settled, self._closing = threading.Event(), threading.Event()
        threading.Thread(target=self._read, daemon=True).start()

    def address(self) -> str:
        # In short waits, since on Windows Ctrl+C can't break into one.
        any(self._settled.wait(0.1) for _ in range(int(SECONDS_TO_CONNECT * 10)))
        if not self._is_connected:
            said = f" It said: {printable(self._last_words[:300])}" * bool(self._last_words)
            hint = "Check your connection to the internet. Some networks at work forbid tunnels."
            raise UsageError(
                Diagnostic(f"`cloudflared` could not open a tunnel.{said}", None, hint)
            )
        return self._address

    def close(self) -> None:
        self._closing.set()
        # Asked politely, it would keep the tunnel for half a minute more.
        self._process.kill()
        self._process.wait()

    def _read(self) -> None:
        """Reads to the end, since a full pipe would stall it."""
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                if found := _ADDRESS.search(line):
                    self._address = found[1]
                elif self._address and _CONNECTED in line:
                    self._is_connected = True
                    self._settled.set()
                elif line.strip() and " INF " not in line:
                    self._last_words = line.strip()
        self._settled.set()
        if self._is_connected and not self._closing.wait(SECONDS_BEFORE_MISSED):
            self._if_lost()


@contextlib.contextmanager
def _before_being_ended(tidy: Callable[[], None]) -> Iterator[None]:
    """A closed terminal or a `kill` ends Python without running any `finally`."""

    def end(number: int, _: object) -> None:
        tidy()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    known = (getattr(signal, name, None) for name in ("SIGTERM", "SIGHUP", "SIGBREAK"))
    fatal = [number for number in known if number and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
