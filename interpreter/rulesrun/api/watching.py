"""Waits for one of a game's files to be saved.

Folders are watched, not files, since many editors save by renaming a new file over the old. Whether
anything changed is judged against stamps taken before the files were read, so no save is missed.
"""

from __future__ import annotations

import asyncio
import contextlib
import os
from pathlib import Path

import watchfiles
from attrs import frozen

from rulesrun.api.looks import IMAGE_TYPES
from rulesrun.check.sources import CARD_LISTS, RULES

Stamps = dict[str, tuple[int, int, int] | None]
_ENDINGS = (RULES, *CARD_LISTS, *IMAGE_TYPES)
# Notices of change can be lost, as on a network drive, so the files are also looked at this often.
_LOOK_EVERY_MS = 500
# Long enough for an editor to finish the several steps of one save.
_SETTLING_SECONDS = 0.1


@frozen
class Watched:
    files: set[str]
    # There is no telling what a missing file will be called, so then any nearby may be it.
    may_lack_one: bool

    def stamps(self) -> Stamps:
        nearby = (
            str(path)
            for folder in (self._folders() if self.may_lack_one else ())
            for pattern in ("[!.]*", "[!.]*/[!.]*")
            for path in folder.glob(pattern)
            if path.suffix.lower() in _ENDINGS
        )
        paths = set(self.files)
        with contextlib.suppress(OSError):
            paths.update(nearby)
        return {path: _stamp(path) for path in paths}

    async def change_from(self, before: Stamps, stop: asyncio.Event) -> None:
        """Returns once the files differ from `before`, or `stop` is set."""
        while not stop.is_set() and self.stamps() == before:
            try:
                await self._notice_of_change(before, stop)
            except (OSError, RuntimeError):
                # A folder has gone, or the system has no watches left.
                await asyncio.sleep(_LOOK_EVERY_MS / 1000)
        await asyncio.sleep(_SETTLING_SECONDS)

    async def _notice_of_change(self, before: Stamps, stop: asyncio.Event) -> None:
        notices = watchfiles.awatch(
            *filter(os.path.isdir, self._folders()),
            recursive=False,
            watch_filter=None,
            stop_event=stop,
            debounce=400,
            rust_timeout=_LOOK_EVERY_MS,
            yield_on_timeout=True,
        )
        async with contextlib.aclosing(notices):
            async for _ in notices:
                if self.stamps() != before:
                    return

    def _folders(self) -> set[Path]:
        return {Path(os.path.realpath(file)).parent for file in self.files}


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
