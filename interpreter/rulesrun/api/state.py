"""One game in progress."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from attrs import frozen

from rulesrun.check.labels import current_label
from rulesrun.check.typed import ABSENT
from rulesrun.runtime import chance, outcome, simultaneous
from rulesrun.runtime.events import EVERYTHING, Event, Viewer
from rulesrun.runtime.faults import Fault
from rulesrun.runtime.knowledge import known_to
from rulesrun.runtime.machine import (
    ALL_DECIDING,
    AT_PHASE,
    AT_TURN,
    DECIDING,
    OVER,
    SEAT_DONE,
    UNFINISHED,
    Machine,
    endless,
)
from rulesrun.runtime.moves import Move
from rulesrun.runtime.resampling import resample
from rulesrun.runtime.simultaneous import Huddle
from rulesrun.runtime.views import view
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError

if TYPE_CHECKING:
    from rulesrun.api.game import Game


# Each pause copies the table or starts a fresh budget of steps, so it counts as many.
_PAUSES_BETWEEN_DECISIONS = limits.STEPS_BETWEEN_DECISIONS // 50
_CAP = limits.DECISIONS
_FAILURES = (Fault, RecursionError, RulesError)


class IllegalMove(ValueError):
    """The move is not one of `legal_moves()`. The state is as it was."""


@frozen
class View:
    """All that one viewer knows at one moment."""

    _data: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return self._data


class State:
    __slots__ = ("_checks", "_decisions", "_huddle", "_m", "_stops", "game")

    def __init__(
        self, game: Game, machine: Machine, stops: Callable[[Machine], bool] | None = None
    ) -> None:
        """Use `Game.new_state`. `stops` lets the scenario runner hold a game at a phase or turn."""
        self.game = game
        # While players decide at once, this is the private table of the one being asked.
        self._m = machine
        self._huddle: Huddle | None = None
        self._decisions = 0
        self._stops = stops
        rules = game.rules
        self._checks = bool(rules.invariants) or any(zone.never_holds for zone in rules.zones)
        self._advance()

    @property
    def is_over(self) -> bool:
        return self._m.pause >= OVER

    @property
    def is_unfinished(self) -> bool:
        """Whether the game was stopped at the cap on decisions. Then nobody wins."""
        return self._m.pause == UNFINISHED

    @property
    def current_player(self) -> int:
        """The seat being asked, or -1 once the game is over."""
        return self._m.asked

    @property
    def deciding_players(self) -> list[int]:
        """Every seat that could be asked now: several, when players decide at once."""
        if huddle := self._huddle:
            return [s for s in huddle.undecided if self._private_table(s).pause == DECIDING]
        return [] if self.is_over else [self._m.asked]

    @property
    def is_simultaneous(self) -> bool:
        return self._huddle is not None

    @property
    def decisions(self) -> int:
        """How many moves have been applied."""
        return self._decisions

    @property
    def scores(self) -> list[int]:
        """True scores, hidden cards included. A view has those that a seat may know."""
        return outcome.scores(self._table)

    @property
    def winners(self) -> list[int]:
        return outcome.winners(self._m)

    @property
    def is_draw(self) -> bool:
        """Whether a ranking left everyone level. With `winners:`, all can win together."""
        is_ranked = bool(self.game.merged.of_kind("winner_ranking"))
        return is_ranked and len(self.winners) == self.game.players > 1

    @property
    def log(self) -> list[Event]:
        """Everything recorded, secrets and statistics included. Show players `events` instead."""
        return self._table.log or []

    def legal_moves(self) -> list[Move]:
        return self._m.moves.copy()

    def move_named(self, label: str) -> Move:
        moves = {move.label: move for move in reversed(self.legal_moves())}
        if move := moves.get(label) or moves.get(current_label(str(label), self.game.rules)):
            return move
        raise self._illegal(label)

    def apply(self, move: Move) -> None:
        m = self._m
        if type(move) is not Move:
            raise IllegalMove(f"{move!r} is no move: take one from legal_moves() or move_named()")
        try:
            m.answer = m.options[m.moves.index(move)]
        except ValueError:
            raise self._illegal(move) from None
        self._decisions += 1
        if huddle := self._huddle:
            answers = (*huddle.answers, (m.asked, move))
            self._huddle = Huddle(huddle.table, huddle.undecided, answers, huddle.runs_ahead)
        try:
            m.run()
            is_routine = m.pause == DECIDING and (not huddle or huddle.runs_ahead)
            if not is_routine or self._checks or self._decisions >= _CAP:
                self._settle()
        except _FAILURES as failure:
            raise self._stopped_by(failure) from None

    def clone(self) -> State:
        twin = State.__new__(State)
        twin.game = self.game
        twin._m = self._m.clone()
        twin._huddle = self._huddle
        twin._decisions = self._decisions
        twin._checks = self._checks
        twin._stops = self._stops
        return twin

    def __copy__(self) -> State:
        return self.clone()

    def __deepcopy__(self, memo: dict[int, Any]) -> State:
        return self.clone()

    def view(self, seat: Viewer) -> View:
        """`seat` may also be None, for an onlooker, or `rulesrun.EVERYTHING`."""
        seat = self._viewer(seat)
        if self._huddle is None:
            return View(view(self._m, seat))
        table = self._private_table(seat) if isinstance(seat, int) else self._table
        return View(view(table, seat, self._huddle.seats))

    def events(self, seat: Viewer, start: int = 0) -> list[dict[str, Any]]:
        """What this viewer was told, from entry `start` of `log`. Needs `record=True`."""
        seat = self._viewer(seat)
        return [event.to_dict(seat) for event in self.log[start:] if event.is_told_to(seat)]

    def asking(self, seat: int) -> State:
        """A clone in which `seat`, one of `deciding_players`, is asked first."""
        if seat not in self.deciding_players:
            raise IllegalMove(f"P{seat + 1} has nothing to decide now")
        twin = self.clone()
        if huddle := self._huddle:
            others = (other for other in huddle.undecided if other != seat)
            twin._huddle = huddle._replace(undecided=(seat, *others), runs_ahead=False)
            twin._m = twin._private_table(seat, is_fresh=True)
        return twin

    def resample(self, seat: int, seed: int = 0) -> State:
        seat, seed = self._seat(seat), operator.index(seed)
        twin = self.clone()
        # An imagined world may break an `always` rule about cards that the seat can't see.
        twin._checks = False
        # The count includes chances to react that others let pass.
        twin._decisions = 0
        if self._huddle is None:
            twin._m = resample(self._m, seat, seed)
            return twin
        try:
            twin._resample_huddle(self._huddle, seat, seed)
        except Fault as fault:
            raise outcome.as_error(self._m, fault) from None
        return twin

    # For the scenario runner, which holds a game still and rearranges it.

    @property
    def machine(self) -> Machine:
        return self._m

    def resume(self) -> None:
        if self._m.pause in (AT_PHASE, AT_TURN):
            self._advance()

    def ask_afresh(self) -> None:
        if self._m.pause == DECIDING:
            self._m.take_back_question()
            self._advance()

    @property
    def _table(self) -> Machine:
        return self._huddle.table if self._huddle else self._m

    def _private_table(self, seat: int, is_fresh: bool = False) -> Machine:
        huddle = self._huddle
        assert huddle
        if seat not in huddle.seats:
            return huddle.table
        if seat == self._m.asked and not is_fresh and not huddle.runs_ahead:
            return self._m
        try:
            return simultaneous.trial(huddle, seat)
        except Fault as fault:
            raise outcome.as_error(self._m, fault) from None

    def _resample_huddle(self, huddle: Huddle, seat: int, seed: int) -> None:
        """Others' pending choices are hidden too, so they are made afresh, at random."""
        mine = self._private_table(seat)
        table = resample(huddle.table, seat, seed, also_known=known_to(mine, seat))
        seats, streams = table.question
        has_rolled = seat in seats and mine.chance != streams[seat]
        table.question = seats, tuple(
            stream if other == seat and has_rolled else chance.branch(table.chance, other)
            for other, stream in enumerate(streams)
        )  # fmt: skip
        answers = [answer for answer in huddle.answers if answer[0] == seat]
        state = chance.branch(table.chance, len(streams))
        for other in (s for s in seats if s != seat and s not in huddle.undecided):
            m = simultaneous.trial(Huddle(table, ()), other)
            while m.pause == DECIDING and len(answers) < limits.DECISIONS:
                state, index = chance.below(state, len(m.moves))
                answers.append((other, m.moves[index]))
                m.answer = m.options[index]
                simultaneous.run(m)
        self._huddle = Huddle(table, huddle.undecided, tuple(answers))
        self._m = simultaneous.trial(self._huddle, huddle.undecided[0])
        self._settle()

    def _advance(self) -> None:
        try:
            self._m.run()
            self._settle()
        except _FAILURES as failure:
            raise self._stopped_by(failure) from None

    def _stopped_by(self, failure: Fault | RecursionError | RulesError) -> RulesError:
        error = failure if isinstance(failure, RulesError) else outcome.as_error(self._m, failure)
        self._abandon()
        return error

    def _settle(self) -> None:
        if self._m.pause != DECIDING or (self._huddle and not self._huddle.runs_ahead):
            self._run_through_pauses()
        if self._checks and not self._huddle and self._m.pause in (DECIDING, OVER):
            outcome.check_invariants(self._m)
        if self._decisions >= _CAP and self._m.pause == DECIDING:
            self._abandon()

    def _run_through_pauses(self) -> None:
        """Runs on through every pause that is not a decision or the end."""
        for _ in range(_PAUSES_BETWEEN_DECISIONS):
            m, huddle = self._m, self._huddle
            if m.pause in (AT_PHASE, AT_TURN):
                if self._stops and not huddle and self._stops(m):
                    return
                m.run()
                continue
            if huddle and not huddle.runs_ahead:
                simultaneous.check_trial(m, huddle, huddle.undecided[0])
            if m.pause not in (ALL_DECIDING, SEAT_DONE):
                return
            self._m, self._huddle = simultaneous.next_seat(m, huddle)
        raise endless()

    def _abandon(self) -> None:
        m = self._m = self._table.clone()
        self._huddle = None
        m.pause, m.asked, m.moves, m.options = UNFINISHED, ABSENT, [], []

    def _viewer(self, seat: Viewer) -> Viewer:
        return seat if seat is None or seat == EVERYTHING else self._seat(seat)

    def _seat(self, seat: int) -> int:
        if seat not in range(self.game.players):
            raise ValueError(f"seats go from 0 to {self.game.players - 1}, not {seat!r}")
        return operator.index(seat)

    def _illegal(self, move: object) -> IllegalMove:
        if self.is_over:
            return IllegalMove("the game is over")
        labels = ", ".join(map(str, self._m.moves[:20]))
        return IllegalMove(f"{move!r} is not one of the legal moves: {labels}")
