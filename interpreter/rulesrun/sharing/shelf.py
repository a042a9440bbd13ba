"""A playtester's games. The page keeps them in the browser, so that a reload loses nothing."""

from __future__ import annotations

import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from rulesrun.api import notes, saved
from rulesrun.api.game import Game
from rulesrun.api.keeping import EarlierGame
from rulesrun.syntax.diagnostics import Diagnostic, UsageError
from rulesrun.table.replaying import notice
from rulesrun.table.seating import YOU, Chair, saved_seats
from rulesrun.table.session import Session

# By number, a saved game as text. The highest is the one on the table.
Games = dict[int, str]
_OLD_RULES = "This game goes on under the rules that it began with. A new game has the latest."


class Shelf:
    """`store` is given the games that have changed, with "" for one that has gone."""

    def __init__(self, latest: Game, games: Games, store: Callable[[Games], None]) -> None:
        self._latest, self._games, self._store = latest, games, store
        self._current = max(games, default=0) + 1
        # The earlier game that the table has taken up, until it has been written again.
        self._resumed: int | None = None

    def resume(self) -> Session | None:
        """The game that was on the table, unless the rules are new and it is not under way."""
        if not self._games:
            return None
        last = max(self._games)
        try:
            session = self._open(last)
        except UsageError:
            return None
        if session.notice and (session.match.state.is_over or not _has_a_story(self._data(last))):
            return None
        self._current = last
        return session

    def write(self, session: Session) -> None:
        changes: Games = {}
        for left in session.left_behind:
            text = _as_text(left)
            changes[self._current] = text if _has_a_story(json.loads(text)) else ""
            self._current += 1
        session.left_behind.clear()
        if self._resumed is not None:
            changes[self._resumed], self._resumed = "", None
        changes[self._current] = _as_text(session)
        self._games = {number: text for number, text in (self._games | changes).items() if text}
        self._store(changes)

    def earlier_games(self) -> list[EarlierGame]:
        numbers = sorted(self._games.keys() - {self._current}, reverse=True)
        return [
            EarlierGame(number, datetime.fromtimestamp(data["extra"]["page"]["at"]), data)
            for number in numbers
            if _has_a_story(data := self._data(number))
        ]

    def resume_earlier(self, which: int) -> Session:
        if which not in self._games or which == self._current:
            raise UsageError(Diagnostic(f"There is no earlier game {which}."))
        session = self._open(which)
        self._resumed = which
        return session

    def _data(self, number: int) -> Any:
        return json.loads(self._games[number])

    def _open(self, number: int) -> Session:
        return _session(saved.from_data(self._data(number), "That game"), self._latest)


def _has_a_story(data: saved.Data) -> bool:
    """Whether a person has played or written in it."""
    movers = (data["seats"][seat] for seat, _ in data["moves"] + data["held"])
    return saved.PERSON in movers or notes.KEY in data["extra"]


def _as_text(session: Session) -> str:
    page = {
        "at": datetime.now().timestamp(),
        "names": [chair.name for chair in session.chairs],
        "order": session.match.order,
        "is_paused": session.pauses_bots,
    }
    extra = {"page": page} | notes.to_extra(session.notes, session.match)
    return json.dumps(saved.to_data(session.match, saved_seats(session.chairs), extra))


def _session(game: saved.SavedGame, latest: Game) -> Session:
    page, match = game.extra["page"], game.match
    kinds = (YOU if seat == saved.PERSON else seat for seat in game.seats)
    chairs = [Chair(kind, name) for kind, name in zip(kinds, page["names"], strict=True)]
    session = Session(latest.sources.main, match, chairs, {})
    session.latest, session.pauses_bots = latest, page["is_paused"]
    session.notes = notes.from_extra(game.extra, match)
    match.recall_order(page["order"])
    if match.game.sources.texts != latest.sources.texts:
        session.notice = notice(_OLD_RULES, is_warning=True)
    return session
