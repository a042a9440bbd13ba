"""Opens the port and runs the table on it."""

from __future__ import annotations

import errno
import ipaddress
import socket
from collections.abc import Sequence

import uvicorn

from rulesrun.syntax.diagnostics import Diagnostic, UsageError
from rulesrun.table.addresses import own_addresses
from rulesrun.table.app import make_app
from rulesrun.table.guard import Guard
from rulesrun.table.hub import Hub

USUAL_PORTS = range(8420, 8440)
LARGEST_MESSAGE = 65_536


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port, takes the first of the usual ones that is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    is_dual = family == socket.AF_INET6 and not host.strip(":0") and socket.has_dualstack_ipv6()
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=family, dualstack_ipv6=is_dual)
        except (OSError, TypeError, UnicodeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                message = f"I can't listen on `{host}`, port {candidate}."
                hint = "Give --host an address of this computer, and --port a number above 1023."
                raise UsageError(Diagnostic(message, None, hint)) from None
    message = f"Port {candidate} is already in use."
    raise UsageError(Diagnostic(message, None, "Choose another with --port N, or 0 for any."))


def address_of(listener: socket.socket, host: str) -> str:
    """Where others on the network find it. Few phones can look up a computer by its name."""
    found = own_addresses() if _is_everywhere(listener) else []
    return _url(found[0], listener) if found else address_here(listener, host)


def address_here(listener: socket.socket, host: str) -> str:
    return _url("127.0.0.1" if _is_everywhere(listener) else host, listener)


def other_addresses(listener: socket.socket) -> list[str]:
    return own_addresses()[1:] if _is_everywhere(listener) else []


def _url(name: str, listener: socket.socket) -> str:
    return f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def server_for(
    hub: Hub, listener: socket.socket, names: Sequence[str], bot_delay: float
) -> uvicorn.Server:
    """Start it with `run([listener])`."""
    is_everywhere = _is_everywhere(listener)
    own_names = [socket.gethostname(), f"{socket.gethostname()}.local"] if is_everywhere else []
    config = uvicorn.Config(
        Guard(make_app(hub, bot_delay), [*names, *own_names], is_everywhere),
        # The access log would print every secret link.
        access_log=False,
        log_level="error",
        lifespan="on",
        server_header=False,
        ws_max_size=LARGEST_MESSAGE,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def _is_everywhere(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_unspecified
