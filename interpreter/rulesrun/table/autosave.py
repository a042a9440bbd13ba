"""Keeps a table in a saved game, so that a restarted server carries on with the same links."""

from __future__ import annotations

import hashlib
import itertools
import os
import sys
from pathlib import Path
from typing import IO, Any

import attrs
import platformdirs

from rulesrun.api import saved
from rulesrun.bots.registry import is_built_in
from rulesrun.syntax.diagnostics import Diagnostic, UsageError
from rulesrun.table.seating import GUEST, USUAL_BOT, YOU, Chair
from rulesrun.table.session import Session, Setup

VERSION = 1


class Autosave:
    """`setup` is what the command asked for. Only a command that asks the same, or for nothing
    in particular, resumes the game."""

    def __init__(self, rules_path: str, setup: Setup, path: Path | None = None) -> None:
        self._rules_path = rules_path
        self._setup = setup
        self._call = repr((setup.players, sorted(setup.options.items()), setup.seed, *setup.seats))
        if path:
            saved.check_destination(path)
        try:
            self.path, self._lock = _claim(rules_path, path)
        except OSError as error:
            message = f"I can't keep an autosave in `{error.filename}`: {error.strerror}."
            hint = "Name another place with --autosave FILE."
            raise UsageError(Diagnostic(message, None, hint)) from None

    def resume(self) -> Session | None:
        """Raises UsageError if the autosave is damaged."""
        if not self.path.is_file() or not self.path.stat().st_size:
            return None
        game = saved.load(self.path)
        try:
            table = game.extra["table"]
            if table["version"] != VERSION or game.fault:
                raise ValueError
            if table["call"] != self._call and self._setup != Setup():
                return None
            session = self._restored(game, table)
        except (KeyError, TypeError, ValueError):
            raise UsageError(Diagnostic(f"`{self.path}` is not a table I can resume.")) from None
        self._call = table["call"]
        session.reload()
        if session.notice and not session.notice["is_warning"]:
            session.notice = None
        return session

    def set_aside(self) -> Path | None:
        """Keeps the last game from being overwritten by a new one."""
        if not self.path.is_file() or not self.path.stat().st_size:
            return None
        return self.path.replace(self.path.with_suffix(".previous.json"))

    def write(self, session: Session) -> None:
        """Raises UsageError or OSError."""
        table = {
            "version": VERSION,
            "call": self._call,
            "host": session.host_secret,
            "chairs": [attrs.asdict(chair) for chair in session.chairs],
            "options": session.options,
            "is_paused": session.is_paused,
            "cut_short": session.cut_short,
        }
        # It holds the links and the seed, so it is for this user's eyes only.
        self.path.touch(0o600)
        saved.save(self.path, session.match, saved_seats(session), {"table": table})

    def close(self) -> None:
        self._lock.close()

    def _restored(self, game: saved.SavedGame, table: dict[str, Any]) -> Session:
        chairs = [Chair(*(str(c[k]) for k in ("kind", "name", "secret"))) for c in table["chairs"]]
        if len(chairs) != game.match.game.players:
            raise ValueError
        for chair in chairs:
            # A file never gets to import Python that the command didn't name.
            if chair.is_bot and not is_built_in(chair.kind) and chair.kind not in self._setup.seats:
                chair.kind = USUAL_BOT
        session = Session(self._rules_path, game.match, chairs, dict(table["options"]))
        session.host_secret = str(table["host"])
        session.is_paused = bool(table["is_paused"])
        if table["cut_short"]:
            moves, count = table["cut_short"]
            session.cut_short = [(int(seat), str(label)) for seat, label in moves], int(count)
        return session


def saved_seats(session: Session) -> list[str]:
    return [saved.PERSON if c.kind in (YOU, GUEST) else c.kind for c in session.chairs]


def _claim(rules_path: str, path: Path | None) -> tuple[Path, IO[bytes]]:
    """An autosave that no other running table uses, and the lock that keeps it so."""
    folder = platformdirs.user_state_path("rulesrun") / "tables"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if path:
        if lock := _lock(folder / f"{_key(path)}.lock"):
            return path, lock
        raise UsageError(Diagnostic(f"Another table is using `{path}`.", None, "Name another."))
    for number in itertools.count(1):
        name = f"{_key(Path(rules_path))}-{number}"
        if lock := _lock(folder / f"{name}.lock"):
            return folder / f"{name}.json", lock
    raise AssertionError


def _key(path: Path) -> str:
    return f"{path.stem[:40]}-{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:10]}"


def _lock(path: Path) -> IO[bytes] | None:
    file = path.open("wb")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        return None
    except OSError:
        # Some network drives have no locks.
        pass
    return file
