"""One game in progress."""

from __future__ import annotations

import copy
import operator
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from attrs import frozen

from rulesrun.api.loaded import Loaded
from rulesrun.check.labels import current_label
from rulesrun.engine import imagining, options, outcome, play, playouts
from rulesrun.engine.machine import DECIDING, OVER, UNFINISHED, Machine
from rulesrun.engine.play import Play
from rulesrun.subset import ALL_BITS, Fault, clone
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError
from rulesrun.wording import prompts, views
from rulesrun.wording.events import Event, worded
from rulesrun.wording.faults import as_error
from rulesrun.wording.moves import Move
from rulesrun.wording.words import EVERYTHING, Viewer

_Result = TypeVar("_Result")
_AMOUNT = re.compile("-?[0-9]{1,10}")


class IllegalMove(ValueError):
    """The move is not one of `legal_moves()`. The state is as it was."""


@frozen
class View:
    """All that one viewer knows at one moment."""

    _data: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return self._data


class State:
    __slots__ = ("_moves", "_told", "_world", "game", "play")

    def __init__(self, game: Loaded, position: Play, world: dict[int, Move]) -> None:
        """Use `Game.new_state`."""
        self.game = game
        # The engine's own state, for bots and the runner of tests. Front ends leave it alone.
        self.play = position
        self._world = world
        # These two are put into words only when they are asked for.
        self._moves: list[Move] | None = None
        self._told: list[Event] = []

    @property
    def is_over(self) -> bool:
        return self.play.m.pause >= OVER

    @property
    def is_unfinished(self) -> bool:
        """Whether the game was stopped at the cap on decisions. Then nobody wins."""
        return self.play.m.pause == UNFINISHED

    @property
    def current_player(self) -> int:
        """The seat being asked, or -1 once the game is over."""
        return self.play.m.asked

    @property
    def deciding_players(self) -> list[int]:
        """Every seat that could be asked now: several, when players decide at once."""
        if self.is_simultaneous:
            return [s for s in self.play.undecided if self._table_of(s).pause == DECIDING]
        return [] if self.is_over else [self.current_player]

    @property
    def is_simultaneous(self) -> bool:
        return self.play.table is not None

    @property
    def kind_of_decision(self) -> str | None:
        """As in a view's `decision`. It is secret: it can give away that someone could react."""
        m = self.play.m
        return self.game.build.questions[m.site].kind if m.pause == DECIDING else None

    @property
    def decisions(self) -> int:
        """How many moves have been applied."""
        return self.play.decisions

    @property
    def scores(self) -> list[int]:
        """True scores, hidden cards included. A view has those that a seat may know."""
        return list(self.read(outcome.scores, play.shared_table(self.play)))

    @property
    def winners(self) -> list[int]:
        return list(self.read(outcome.winners))

    @property
    def teams(self) -> list[list[int]] | None:
        """The true teams just now, if the rules declare any."""
        return views.teams_of(self.game.build, play.shared_table(self.play), EVERYTHING)

    @property
    def is_draw(self) -> bool:
        """Whether a ranking left everyone level. With `winners:`, all can win together."""
        return self.game.rules.is_ranked and len(self.winners) == self.game.players > 1

    @property
    def log(self) -> list[Event]:
        """Everything recorded, secrets and statistics included. Show players `events` instead."""
        recorded = play.shared_table(self.play).log
        if len(recorded) > len(self._told):
            news = recorded[len(self._told) :]
            self._told = [*self._told, *(worded(self.game.build, event) for event in news)]
        return self._told

    def legal_moves(self) -> list[Move]:
        if self._moves is None:
            try:
                self._moves = [*map(self._world.__getitem__, self.play.m.options)]
            except KeyError:
                self._moves = self.game.labeller.moves(self.play.m, self._world)
        return self._moves.copy()

    def move_named(self, label: str) -> Move:
        moves = {move.label: move for move in reversed(self.legal_moves())}
        if move := moves.get(label) or moves.get(current_label(str(label), self.game.rules)):
            return move
        for move in self.moves_with(str(label).split()[-1:]):
            if move.label == label:
                return move
        raise self._illegal(label)

    def moves_with(self, words: Iterable[str]) -> list[Move]:
        """The legal moves and, where `any amount` is asked for, one for each number among these
        words that fits."""
        m = copy.copy(self.play.m)
        for word in filter(_AMOUNT.fullmatch, words):
            options.admit(m, int(word))
        return self.game.labeller.moves(m, self._world)

    def apply(self, move: Move) -> None:
        if type(move) is not Move:
            raise IllegalMove(f"{move!r} is no move: take one from legal_moves() or move_named()")
        try:
            place = (self._moves or self.legal_moves()).index(move)
        except ValueError:
            if move not in (moves := self.moves_with(move.parts[-1:])):
                raise self._illegal(move) from None
            options.admit(self.play.m, int(move.parts[-1]))
            place = moves.index(move)
        self._moves = None
        try:
            play.apply(self.play, place)
        except Fault as fault:
            raise self._stopped_by(fault) from None

    def clone(self) -> State:
        twin = State(self.game, clone(self.play), self._world)
        twin._moves, twin._told = self._moves, self._told
        return twin

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.clone()

    def view(self, seat: Viewer) -> View:
        """`seat` may also be None, for an onlooker, or `rulesrun.EVERYTHING`."""
        viewer, table = self._viewer(seat), play.shared_table(self.play)
        together = table.together if self.is_simultaneous else []
        m = self._table_of(viewer) if isinstance(viewer, int) else table
        moves = self.game.labeller.moves(m, self._world) if views.is_asked(m, viewer) else []
        return View(self.read(lambda m: views.view(self.game.build, m, viewer, moves, together), m))

    def with_places(self, decision: dict[str, Any]) -> dict[str, Any]:
        """The open `decision` of a view, saying where on the table each move can be pointed at."""
        return prompts.with_places(self.game.build, self.play.m, decision)

    def events(self, seat: Viewer, start: int = 0) -> list[dict[str, Any]]:
        """What this viewer was told, from entry `start` of `log`. Needs `record=True`."""
        seat = self._viewer(seat)
        return [event.to_dict(seat) for event in self.log[start:] if event.is_told_to(seat)]

    def asking(self, seat: int) -> State:
        """A clone in which `seat`, one of `deciding_players`, is asked first."""
        if seat not in self.deciding_players:
            raise IllegalMove(f"P{seat + 1} has nothing to decide now")
        twin = self.clone()
        twin.change(lambda position: play.ask_first(position, seat))
        return twin

    def resample(self, seat: int, seed: int = 0) -> State:
        seat, seed = self._seat(seat), operator.index(seed) & ALL_BITS
        world = self.read(lambda _: imagining.imagine(self.play, seat, seed))
        return State(self.game, world, self.game.labeller.new_world())

    def playouts(self, count: int, seed: int = 0) -> list[float]:
        """Each seat's mean score over `count` uniformly random continuations."""
        count, seed = operator.index(count), operator.index(seed) & ALL_BITS
        if not 0 < count <= limits.NUMBER:
            raise ValueError(f"the count goes from 1 to {limits.NUMBER:,}, not {count}")
        totals = self.game.compiled(playouts.continuations)(self.play, count, seed)
        if totals.broken is not None:
            # Played again as plain Python, it says what went wrong.
            State(self.game, totals.broken, {}).change(lambda p: playouts.finish(p, totals.dice))
        return [total / count for total in totals.scores]

    def read(self, reader: Callable[[Machine], _Result], m: Machine | None = None) -> _Result:
        """Lets the engine look at a table. A fault is a RulesError, and the game goes on."""
        m = m or self.play.m
        try:
            return reader(m)
        except Fault as fault:
            raise as_error(self.game.build, m, fault) from None

    def change(self, step: Callable[[Play], object]) -> None:
        """Lets the engine move the game on. A fault is a RulesError, and leaves it unfinished."""
        self._moves = None
        try:
            step(self.play)
        except Fault as fault:
            raise self._stopped_by(fault) from None

    def _table_of(self, seat: int) -> Machine:
        return self.read(lambda _: play.private_table(self.play, seat))

    def _stopped_by(self, fault: Fault) -> RulesError:
        error = as_error(self.game.build, self.play.m, fault)
        play.abandon(self.play)
        return error

    def _viewer(self, seat: Viewer) -> Viewer:
        return seat if seat is None or seat == EVERYTHING else self._seat(seat)

    def _seat(self, seat: int) -> int:
        if seat not in range(self.game.players):
            raise ValueError(f"seats go from 0 to {self.game.players - 1}, not {seat!r}")
        return operator.index(seat)

    def _illegal(self, move: object) -> IllegalMove:
        if self.is_over:
            return IllegalMove("the game is over")
        labels = ", ".join(map(str, self.legal_moves()[:20]))
        return IllegalMove(f"{move!r} is not one of the legal moves: {labels}")
