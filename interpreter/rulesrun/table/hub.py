"""The traffic at a table: pages come and go, send requests, and are told the news."""

from __future__ import annotations

import asyncio
import bisect
import contextlib
import itertools
import json
import os
from pathlib import Path
from typing import Any, Protocol

from attrs import define, field

from rulesrun.api.keeping import EarlierGame
from rulesrun.api.match import Match
from rulesrun.bots.registry import is_built_in
from rulesrun.check.sources import own_tests_for
from rulesrun.shell import command_line
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError, UsageError
from rulesrun.table.seating import GUEST, YOU
from rulesrun.table.session import HOST, Refused, Session, Setup
from rulesrun.table.telling import HostTeller, Teller

Data = dict[str, Any]
PAGES_PER_LINK = 8
# A page that falls this many batches behind is dropped. It starts afresh when it reconnects.
_LONGEST_BACKLOG = 2_000
# WebSocket close codes. After REPLACED, a page doesn't try again.
LINK_CLOSED, REPLACED, TOO_SLOW = 4001, 4002, 1013
_NOT_UNDERSTOOD = "The table doesn't understand that request."


@define(eq=False)
class Page:
    secret: str
    teller: Teller
    # Batches of messages, and at last a close code.
    outbox: asyncio.Queue[list[Data] | int] = field(factory=asyncio.Queue)

    def send(self, *messages: Data) -> None:
        if messages:
            self.outbox.put_nowait(list(messages))


class Keeper(Protocol):
    """Where a table is saved. Its methods raise UsageError."""

    def write(self, session: Session) -> None: ...
    def earlier_games(self) -> list[EarlierGame]: ...
    def resume_earlier(self, which: int) -> Session: ...


class Hub:
    host_teller = HostTeller

    def __init__(self, session: Session, autosave: Keeper | None = None) -> None:
        self.session = session
        self.pages: list[Page] = []
        # Set on every change, to wake the bots.
        self.stirred = asyncio.Event()
        # What is wrong outside the rules, by its source: the autosave, a reload or a bot.
        self.troubles: dict[str, str] = {}
        self._autosave = autosave
        self._test_names: set[str] = set()

    def join(self, secret: str, seat: int) -> Page:
        same_link = [page for page in self.pages if page.secret == secret]
        if len(same_link) >= PAGES_PER_LINK:
            self._drop(same_link[0], REPLACED)
        page = Page(
            secret, self.host_teller(self.session) if seat == HOST else Teller(self.session, seat)
        )
        self.pages.append(page)
        self.tell()
        return page

    def leave(self, page: Page) -> None:
        if page in self.pages:
            self.pages.remove(page)
            self.tell()

    def receive(self, page: Page, text: str) -> None:
        if page not in self.pages:
            return
        try:
            self._obey(page, _parsed(text))
        except Refused as refusal:
            page.send({"type": "refused", "text": str(refusal)})
            if self.session.fault:
                self.changed()
        except RulesError as error:
            is_host = isinstance(page.teller, HostTeller)
            page.send({"type": "refused", "text": str(error) if is_host else "That can't be done."})

    def play(self, seat: int, ticket: str, label: str) -> None:
        session = self.session
        session.check_move(seat, ticket, label)
        if session.match.state_of(seat).move_named(label).action:
            self.tell(is_pause_public=True)
        session.play(seat, ticket, label)
        for page in self.pages:
            if page.teller.seat == seat:
                page.send({"type": "accepted"})
        self.changed()

    def changed(self) -> None:
        try:
            if self._autosave:
                self._autosave.write(self.session)
            self.troubles.pop("autosave", None)
        except UsageError as error:
            self.troubles["autosave"] = (
                f"{error.diagnostics[0].message} I will try again after each move."
            )
        self.tell()
        self.stirred.set()

    def tell(self, is_pause_public: bool = False) -> None:
        for page in self.pages[:]:
            if self.session.admit(page.secret) is None:
                self._drop(page, LINK_CLOSED)
            elif page.outbox.qsize() > _LONGEST_BACKLOG:
                self._drop(page, TOO_SLOW)
        guests = {page.teller.seat for page in self.pages if type(page.teller) is Teller}
        for page in self.pages:
            if isinstance(page.teller, HostTeller):
                page.teller.present = {seat for seat in guests if seat is not None}
                page.teller.trouble = "\n".join(self.troubles.values())
            page.send(*page.teller.news(is_pause_public))

    def _drop(self, page: Page, code: int) -> None:
        self.pages.remove(page)
        page.outbox.put_nowait(code)

    def _obey(self, page: Page, request: Data) -> None:
        session, teller, kind = self.session, page.teller, request.get("type")
        if kind not in ("move", "take back", "back", "name"):
            if not isinstance(teller, HostTeller):
                raise Refused("Only the host can do that.")
            self._obey_host(page, teller, request)
            return
        seat = teller.seat
        if seat is None or session.chairs[seat].is_bot:
            raise Refused("That is not your seat.")
        if kind == "move":
            self.play(seat, _take(request, "ticket", str), _take(request, "label", str))
            return
        if kind == "name":
            session.rename(seat, _take(request, "name", str))
        elif kind == "back":
            session.step_back(seat, _take(request, "ticket", str), _take(request, "steps", int))
        else:
            session.take_back(seat, _take(request, "ticket", str), _take(request, "index", int))
        self.changed()

    def _obey_host(self, page: Page, teller: HostTeller, request: Data) -> None:
        session = self.session
        match request.get("type"):
            case "watch":
                seat = _take(request, "seat", int, type(None))
                if seat is not None and not 0 <= seat < len(session.chairs):
                    raise Refused("There is no such seat.")
                teller.follows, teller.seat = _take(request, "follows", bool), seat
            case "see all":
                teller.sees_all = _take(request, "on", bool)
            case "look back":
                teller.look_back(_take(request, "moves", int, type(None)))
            case "rule":
                page.send(teller.rule_behind(_take(request, "entry", int)))
            case "scenario":
                moment = teller.moment
                position = session.match if moment is None else session.position(moment)
                file = os.path.abspath(own_tests_for(session.path))
                test = {"text": self._test_of(position, file), "file": file}
                page.send({"type": "scenario", "command": command_line("test", file)} | test)
            case "note":
                count = _take(request, "moves", int)
                if (entry := _take(request, "entry", int, type(None))) is not None:
                    counts = range(len(session.match.moves))
                    count = bisect.bisect_right(counts, entry, key=session.match.log_length)
                session.add_note(teller.seat, _take(request, "text", str), count)
                self.changed()
            case "earlier games" if self._autosave:
                games = [game.to_dict() for game in self._autosave.earlier_games()]
                page.send({"type": "earlier", "games": games})
            case _:
                self._change_game(page, request)
                self.changed()
        self.tell()

    def _test_of(self, position: Match, file: str) -> str:
        """Its name is new, both to this table and to the file that it is meant for."""
        from rulesrun.scenarios.writing import scenario_from_match

        written = b""
        with contextlib.suppress(OSError):
            written = Path(file).read_bytes()
        stem = f"Seed {position.seed}, after move {len(position.moves)}"
        names = (f"{stem} ({number})" if number > 1 else stem for number in itertools.count(1))
        name = next(
            n for n in names if n not in self._test_names and f'"{n}"'.encode() not in written
        )
        self._test_names.add(name)
        return scenario_from_match(position, name)

    def _change_game(self, page: Page, request: Data) -> None:
        session = self.session
        match request.get("type"):
            case "undo":
                session.undo()
            case "redo":
                session.redo()
            case "remove note":
                session.remove_note(_take(request, "index", int))
            case "old rules":
                session.keep_old_rules()
            case "new rules":
                session.take_new_rules()
            case "new link":
                session.renew_link(_take(request, "seat", int))
            case "rewind":
                session.rewind(_take(request, "moves", int))
            case "pause":
                session.is_paused = _take(request, "on", bool)
                self.troubles.pop("bot", None)
            case "seats":
                session.reseat(self._seats(request))
                page.send({"type": "done"})
            case "new game":
                session.new_game(self._setup(request))
                page.send({"type": "done"})
            case "resume" if self._autosave:
                session.take_up(self._autosave.resume_earlier(_take(request, "number", int)))
                page.send({"type": "done"})
            case _:
                raise Refused(_NOT_UNDERSTOOD)

    def _setup(self, request: Data) -> Setup:
        seats, options = self._seats(request), _take(request, "options", dict)
        seed = _take(request, "seed", int, type(None))
        if seed is not None and not 0 <= seed <= limits.NUMBER:
            raise Refused(f"A seed is a whole number from 0 to {limits.NUMBER:,}.")
        if not all(isinstance(value, int | str) for value in options.values()):
            raise Refused(_NOT_UNDERSTOOD)
        return Setup(len(seats), options, seed, seats)

    def _seats(self, request: Data) -> list[str]:
        """A page can't name Python to import, only keep a bot that the command named."""
        seats: list[str] = _take(request, "seats", list)
        allowed = [YOU, GUEST, *(chair.kind for chair in self.session.chairs)]
        game = self.session.latest
        if not all(isinstance(s, str) and (s in allowed or is_built_in(s, game)) for s in seats):
            raise Refused("A seat is for you, a guest or one of the built-in bots.")
        return seats


def _parsed(text: str) -> Data:
    try:
        request = json.loads(text)
    except (ValueError, RecursionError):
        raise Refused(_NOT_UNDERSTOOD) from None
    if not isinstance(request, dict):
        raise Refused(_NOT_UNDERSTOOD)
    return request


def _take(request: Data, key: str, *types: type) -> Any:
    if type(request.get(key)) not in types:
        raise Refused(_NOT_UNDERSTOOD)
    return request.get(key)
