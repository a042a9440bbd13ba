"""Reloads the game when one of its files or pictures is saved."""

from __future__ import annotations

import asyncio
import contextlib
import os

import watchfiles

from rulesrun.api.looks import IMAGE_TYPES
from rulesrun.table.hub import Hub
from rulesrun.table.session import Session

Stamps = dict[str, tuple[int, int, int] | None]
# Notices of change can be lost, as on a network drive, so the files are also looked at this often.
_LOOK_EVERY_MS = 1000
_ENDINGS = (".rules", ".csv", ".tsv", *IMAGE_TYPES)


async def watch(hub: Hub, stop: asyncio.Event) -> None:
    known = _stamps(hub.session)
    while not stop.is_set():
        await _next_change(hub.session, known, stop)
        if stop.is_set():
            return
        # Taken first, so a save during the reload is noticed. A folder may hold the autosave.
        before = {path: s for path, s in _stamps(hub.session).items() if not os.path.isdir(path)}
        try:
            hub.session.reload()
            hub.troubles.pop("reload", None)
        except Exception as error:  # Even a fault of ours must not end a playtest.
            hub.troubles["reload"] = f"A fault in rulesrun stopped the rules reloading: {error!r}"
        hub.changed()
        known = {path: before.get(path, stamp) for path, stamp in _stamps(hub.session).items()}


async def _next_change(session: Session, known: Stamps, stop: asyncio.Event) -> None:
    # Editors save by replacing a file, so it is the folders that are watched.
    folders = {os.path.dirname(os.path.realpath(path)) for path in known}
    with contextlib.suppress(OSError, RuntimeError):
        changes = watchfiles.awatch(
            *filter(os.path.isdir, folders),
            recursive=False,
            watch_filter=None,
            stop_event=stop,
            debounce=400,
            rust_timeout=_LOOK_EVERY_MS,
            yield_on_timeout=True,
        )
        async with contextlib.aclosing(changes):
            async for _ in changes:
                if _stamps(session) != known:
                    return
    while not stop.is_set() and _stamps(session) == known:
        await asyncio.sleep(_LOOK_EVERY_MS / 1000)


def _stamps(session: Session) -> Stamps:
    paths = {session.path, *session.files, *map(str, session.catalogue.images.values())}
    return {path: _stamp(path) for path in paths | _awaited(session)}


def _awaited(session: Session) -> set[str]:
    """While something is missing, any new file near the rules may be it."""
    found: set[str] = set()
    if session.problems or session.catalogue.image_problems:
        for folder in {os.path.dirname(os.path.abspath(path)) for path in session.files}:
            with contextlib.suppress(OSError), os.scandir(folder) as entries:
                found |= {
                    e.path for e in entries if e.is_dir() or e.name.lower().endswith(_ENDINGS)
                }
    return found


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
