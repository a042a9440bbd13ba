"""Reloads the game when one of its files or pictures is saved."""

from __future__ import annotations

import asyncio

from rulesrun.api.watching import Watched
from rulesrun.table.hub import Hub
from rulesrun.table.session import Session


async def watch(hub: Hub, stop: asyncio.Event) -> None:
    watched = _watched(hub.session)
    known = watched.stamps()
    while True:
        await watched.change_from(known, stop)
        if stop.is_set():
            return
        before = watched.stamps()
        try:
            hub.session.reload()
            hub.troubles.pop("reload", None)
        except Exception as error:  # Even a fault of ours must not end a playtest.
            hub.troubles["reload"] = f"A fault in rulesrun stopped the rules reloading: {error!r}"
        hub.changed()
        watched = _watched(hub.session)
        known = {path: before.get(path, stamp) for path, stamp in watched.stamps().items()}


def _watched(session: Session) -> Watched:
    catalogue = session.catalogue
    files = {session.path, *session.files, *map(str, catalogue.images.values())}
    return Watched(files, bool(session.problems or catalogue.image_problems))
