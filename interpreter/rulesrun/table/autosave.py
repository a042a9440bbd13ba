"""Keeps a table in a saved game, so that a restarted server carries on with the same links."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import os
import sys
from pathlib import Path
from typing import IO, Any

import attrs
import platformdirs

from rulesrun.api import notes, saved
from rulesrun.api.game import Game
from rulesrun.api.keeping import EarlierGame, SaveFile, earlier_files, earlier_games
from rulesrun.bots.registry import USUAL_BOT, is_built_in
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, UsageError
from rulesrun.table.seating import GUEST, YOU, Chair, new_secret, saved_seats, seated
from rulesrun.table.session import Session, Setup

VERSION = 1


class AnotherGame(UsageError):
    """The autosave belongs to other rules."""


class Autosave:
    """`setup` is what the command asked for. A game that doesn't meet it is not resumed."""

    def __init__(self, rules_path: str, setup: Setup, path: Path | None = None) -> None:
        self._rules_path = rules_path
        self._setup = setup
        self._is_named = path is not None
        self._call = repr((setup.players, sorted(setup.options.items()), setup.seed, *setup.seats))
        if path:
            saved.check_destination(path)
        try:
            self.path, self._lock = _claim(rules_path, path)
        except OSError as error:
            message = f"I can't keep an autosave in `{error.filename}`: {error.strerror}."
            hint = "Name another place with --autosave FILE."
            raise UsageError(Diagnostic(message, None, hint)) from None
        # They hold the links and the seed, so they are for this user's eyes only.
        self._file = SaveFile(self.path, is_private=True)
        # Several tables of one game share its earlier games.
        self._first = SaveFile(first_autosave(rules_path, path), is_private=True)

    def resume(self) -> Session | None:
        """Raises UsageError if the autosave is damaged, or AnotherGame."""
        if not self.path.is_file() or not self.path.stat().st_size:
            return None
        session, call = self._open(self.path, self._is_named)
        if call != self._call and not _meets(session, self._setup):
            return None
        self._call = call
        self._file.adopt()
        return session

    def start_afresh(self) -> Session:
        """A new game, behind the links that the last one of these rules had."""
        session = Session.open(self._rules_path, self._setup)
        with contextlib.suppress(UsageError, KeyError, TypeError, ValueError):
            table = saved.read(self.path)["extra"]["table"]
            if not self._is_named or table["rules"] == _key(Path(self._rules_path)):
                seats = enumerate(map(_chair, table["chairs"]))
                session.invite(_former_guests(table) | {s: c for s, c in seats if c.kind == GUEST})
                session.host_secret = str(table["host"])
        return session

    def resume_earlier(self, which: int | Path) -> Session:
        """An earlier game by its number, or any saved game. Raises UsageError."""
        if isinstance(which, Path):
            return self._open(which, may_be_another=False)[0]
        if path := earlier_files(self._first.path).get(which):
            return self._open(path, self._is_named)[0]
        hint = "To list them, add --earlier."
        raise UsageError(Diagnostic(f"There is no earlier game {which}.", None, hint))

    def earlier_games(self) -> list[EarlierGame]:
        return earlier_games(self._first.path)

    def make_room(self) -> Path | None:
        """Keeps the game in the autosave, unless it was resumed, and says where."""
        if not self._is_named:
            with saved.saving_in(self.path):
                self._gather_other_tables()
        kept = self._file.make_room()
        return kept and self._first.keep_file(kept)

    def write(self, session: Session) -> None:
        """Raises UsageError. No game is written over until those left behind are safe."""
        while session.left_behind:
            self._first.keep(self._as_bytes(session.left_behind[0]))
            del session.left_behind[0]
        self._file.write(self._as_bytes(session))

    def close(self) -> None:
        self._lock.close()

    def _as_bytes(self, session: Session) -> bytes:
        table = {
            "version": VERSION,
            "call": self._call,
            "rules": _key(Path(self._rules_path)),
            "host": session.host_secret,
            "chairs": [attrs.asdict(chair) for chair in session.chairs],
            "options": session.options,
            "is_paused": session.pauses_bots,
            "cut_short": session.cut_short,
            "former_guests": [[s, attrs.asdict(c)] for s, c in session.former_guests.items()],
            "keeps_old_rules": session.keeps_old_rules,
            "order": session.match.order,
        }
        extra = {"table": table} | notes.to_extra(session.notes, session.match)
        return saved.to_bytes(session.match, saved_seats(session.chairs), extra)

    def _gather_other_tables(self) -> None:
        """A second table's games would be out of reach once only one table is open."""
        for number in itertools.count(2):
            path = _usual_autosave(self._rules_path, number)
            if not path.with_suffix(".lock").exists():
                return
            if lock := _lock(path.with_suffix(".lock")):
                with lock:
                    for file in (*earlier_files(path).values(), path):
                        self._first.keep_file(file)

    def _open(self, path: Path, may_be_another: bool) -> tuple[Session, str]:
        """The table in a file, under the rules now on disk, and the call that began it."""
        game = saved.load(path)
        try:
            table = game.extra.get("table") or _new_table(game)
            if table["version"] != VERSION or game.fault:
                raise ValueError
            session, call = self._restored(game, table), str(table["call"])
        except (KeyError, TypeError, ValueError):
            raise UsageError(Diagnostic(f"`{path}` is not a table I can resume.")) from None
        session.reload(is_resuming=True)
        if may_be_another and not self._is_ours(game.match.game, table.get("rules"), session):
            name = os.path.basename(self._rules_path)
            message = f"`{path}` holds a game of {game.match.game.title}, not of `{name}`."
            hint = "Name another file with --autosave, or add --fresh to keep that game beside it."
            raise AnotherGame(Diagnostic(message, None, hint))
        if session.notice and not session.notice["is_warning"]:
            session.notice = None
        return session, call

    def _is_ours(self, stored: Game, key: object, session: Session) -> bool:
        """Rules may have been edited, moved or renamed since. Only the first release has no key."""
        if key == _key(Path(self._rules_path)):
            return True
        then, now = stored.sources, session.latest.sources
        if then.main.casefold() == os.path.basename(self._rules_path).casefold():
            return key is None or stored.title == session.latest.title
        return not now.sealed and then.texts[then.main] == now.texts[now.main]

    def _restored(self, game: saved.SavedGame, table: dict[str, Any]) -> Session:
        chairs = [_chair(stored) for stored in table["chairs"]]
        if len(chairs) != game.match.game.players:
            raise ValueError
        for chair in chairs:
            # A file never gets to import Python that the command didn't name.
            is_trusted = is_built_in(chair.kind, game.match.game) or chair.kind in self._setup.seats
            if chair.is_bot and not is_trusted:
                chair.kind = USUAL_BOT
        session = Session(self._rules_path, game.match, chairs, dict(table["options"]))
        session.notes = notes.from_extra(game.extra, game.match)
        session.host_secret = str(table["host"])
        session.pauses_bots = bool(table["is_paused"])
        # The first release stored none of these three.
        session.former_guests = _former_guests(table)
        session.keeps_old_rules = bool(table.get("keeps_old_rules"))
        session.match.recall_order(map(int, table.get("order", ())))
        if table["cut_short"]:
            moves, count = table["cut_short"]
            session.cut_short = [(int(seat), str(label)) for seat, label in moves], int(count)
        return session


def looking_through(game: saved.SavedGame) -> Session:
    """A table for a saved game as it stands. The bots wait, and none is imported on its word."""
    match = game.match
    if game.fault:
        match = match.rewound(len(match.moves) - 1)
    kinds = (
        YOU if s == saved.PERSON else s if is_built_in(s, match.game) else USUAL_BOT
        for s in game.seats
    )
    chairs = seated(list(kinds), match.game)
    session = Session(os.path.basename(match.game.sources.main), match, chairs, {})
    session.notes, session.pauses_bots = (
        notes.from_extra(game.extra, match),
        not match.state.is_over,
    )
    session.fault = game.fault.diagnostics if game.fault else ()
    return session


def first_autosave(rules_path: str, named: Path | None) -> Path:
    """The file that a game's earlier games lie beside."""
    return named or _usual_autosave(rules_path, 1)


def _chair(stored: dict[str, Any]) -> Chair:
    return Chair(*(str(stored[key]) for key in ("kind", "name", "secret")))


def _former_guests(table: dict[str, Any]) -> dict[int, Chair]:
    return {int(seat): _chair(stored) for seat, stored in table.get("former_guests", ())}


def _meets(session: Session, setup: Setup) -> bool:
    """Whether the game already has each setting that was asked for."""
    game = session.match.game
    if setup.players not in (None, game.players) or setup.seed not in (None, session.match.seed):
        return False
    try:
        if setup.options and game.with_settings(options=setup.options).options != game.options:
            return False
        asked = session.chairs if setup.seats == Setup().seats else seated(setup.seats, game)
    except RulesError:
        return False
    return [chair.kind for chair in asked] == [chair.kind for chair in session.chairs]


def _new_table(game: saved.SavedGame) -> dict[str, Any]:
    """For a game that was saved at a terminal, or downloaded."""
    options = game.match.game.options
    return {
        "version": VERSION,
        "call": "",
        "host": new_secret(),
        "chairs": [attrs.asdict(Chair(YOU if s == saved.PERSON else s)) for s in game.seats],
        "options": {name: value for name, value in options.items() if value is not None},
        "is_paused": False,
        "cut_short": None,
    }


def _claim(rules_path: str, path: Path | None) -> tuple[Path, IO[bytes]]:
    """An autosave that no other running table uses, and the lock that keeps it so."""
    folder = _folder()
    folder.mkdir(0o700, parents=True, exist_ok=True)
    if path:
        if lock := _lock(folder / f"{_key(path)}.lock"):
            return path, lock
        raise UsageError(Diagnostic(f"Another table is using `{path}`.", None, "Name another."))
    for number in itertools.count(1):
        path = _usual_autosave(rules_path, number)
        if lock := _lock(path.with_suffix(".lock")):
            return path, lock
    raise AssertionError


def _folder() -> Path:
    return platformdirs.user_state_path("rulesrun") / "tables"


def _usual_autosave(rules_path: str, table: int) -> Path:
    return _folder() / f"{_key(Path(rules_path))}-{table}.json"


def _key(path: Path) -> str:
    return f"{path.stem[:40]}-{hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:10]}"


def _lock(path: Path) -> IO[bytes] | None:
    file = path.open("ab")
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
