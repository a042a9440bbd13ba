"""The routes. All but the front page and the page's own files lie under a secret."""

from __future__ import annotations

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from rulesrun.api.looks import IMAGE_TYPES, card_css
from rulesrun.api.styles import own_css
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.table.hub import LINK_CLOSED, Hub, Page
from rulesrun.table.robots import Robots
from rulesrun.table.session import HOST
from rulesrun.table.watching import watch

_STATIC = Path(__file__).with_name("static")
# Stated here because some systems' own lists call a script plain text.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def make_app(hub: Hub, bot_delay: float) -> Starlette:
    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        stop = asyncio.Event()
        hub.changed()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(watch(hub, stop))
            robots = tasks.create_task(Robots(hub, bot_delay).run())
            yield
            stop.set()
            robots.cancel()

    routes = [
        Route("/", _front_page),
        Route("/static/{name}", _static),
        Route("/t/{secret}/", _table_page),
        Route("/t/{secret}/images/{face:int}", _image),
        Route("/t/{secret}/saved-game", _saved_game),
        WebSocketRoute("/t/{secret}/socket", _socket),
    ]
    app = Starlette(routes=routes, lifespan=lifespan)
    app.state.hub = hub
    return app


def _seat_of(request: Request | WebSocket) -> int | None:
    hub: Hub = request.app.state.hub
    return hub.session.admit(request.path_params["secret"])


async def _front_page(_: Request) -> Response:
    return FileResponse(_STATIC / "door.html", media_type="text/html")


async def _table_page(request: Request) -> Response:
    if _seat_of(request) is None:
        return FileResponse(_STATIC / "door.html", 404, media_type="text/html")
    return FileResponse(_STATIC / "table.html", media_type="text/html")


async def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if name == "card.css":
        css = card_css()
        # A mistake in the designer's style sheet is told when the table starts.
        with contextlib.suppress(RulesError):
            css += own_css(request.app.state.hub.session.match.game)
        return Response(css, media_type="text/css")
    for path in _STATIC.iterdir():
        if path.name == name and path.suffix in _STATIC_TYPES:
            return FileResponse(path, media_type=_STATIC_TYPES[path.suffix])
    raise HTTPException(404)


async def _image(request: Request) -> Response:
    path = request.app.state.hub.session.catalogue.images.get(request.path_params["face"])
    # It may have been swapped for a link since the rules were loaded.
    if _seat_of(request) is None or path is None or path.resolve() != path or not path.is_file():
        raise HTTPException(404)
    # An SVG picture opened on its own could otherwise run a script as the table.
    headers = {"content-security-policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}
    return FileResponse(path, headers=headers, media_type=IMAGE_TYPES[path.suffix.lower()])


async def _saved_game(request: Request) -> Response:
    if _seat_of(request) != HOST:
        raise HTTPException(404)
    text = request.app.state.hub.session.download()
    return Response(text, media_type="application/json", headers={"cache-control": "no-store"})


async def _socket(socket: WebSocket) -> None:
    await socket.accept()
    hub, seat = socket.app.state.hub, _seat_of(socket)
    if seat is None:
        await socket.close(LINK_CLOSED)
        return
    page = hub.join(socket.path_params["secret"], seat)
    delivering = asyncio.create_task(_deliver(page, socket))
    try:
        while (message := await socket.receive())["type"] == "websocket.receive":
            hub.receive(page, message.get("text") or "")
            # A page that sends without pause must not keep the others waiting.
            await asyncio.sleep(0)
    finally:
        delivering.cancel()
        hub.leave(page)


async def _deliver(page: Page, socket: WebSocket) -> None:
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        while not isinstance(batch := await page.outbox.get(), int):
            for message in batch:
                await socket.send_text(json.dumps(message, separators=(",", ":")))
        await socket.close(batch)
