"""Carries out one test, line by line. A failure is a RulesError at the test's line."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Any

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.check.model import Function, Routine
from rulesrun.check.scenarios import Placement, Setting, Step
from rulesrun.check.typed import ITEM_OF, Type
from rulesrun.runtime import outcome
from rulesrun.runtime.events import (
    EVERYONE,
    EVERYTHING,
    Cards,
    Event,
    describe,
    listing,
    player_name,
    tell,
    zone_name,
)
from rulesrun.runtime.machine import AT_PHASE, AT_TURN, DECIDING, OVER, UNFINISHED, Machine
from rulesrun.runtime.moves import Move, decline
from rulesrun.scenarios import balance
from rulesrun.scenarios.arranging import arrange
from rulesrun.scenarios.describing import describe_table
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span
from rulesrun.syntax.words import fold

Words = tuple[str, ...]


class Playback:
    def __init__(self, game: Game, setting: Setting) -> None:
        self._game = game
        self._setting = setting
        self._random = random.Random(setting.seed)
        self._stop: Callable[[Machine], bool] | None = None
        self._state: State | None = None
        self._span: Span | None = None
        self._emptied: list[str] = []
        # How much of the log is only the random play that led to the starting point.
        self._set_up_at = 0

    def run(self, steps: list[Step]) -> None:
        for step in steps:
            self._span = step.span
            try:
                is_finished = getattr(self, f"_{step.kind}")(**step.about)
                if self._state and self._state.is_over:
                    outcome.scores(self._state.machine)
                    outcome.winners(self._state.machine)
            except RulesError as error:
                raise RulesError(
                    *(self._placed(found, step.span) for found in error.diagnostics)
                ) from None
            if is_finished:
                return

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(self._state.log) if self._state else ()

    def table(self) -> list[str]:
        return describe_table(self._state) if self._state else []

    @property
    def state(self) -> State:
        if self._state is None:
            machine = self._game.new_machine(self._setting.seed, record=True)
            self._state = State(self._game, machine, lambda m: bool(self._stop and self._stop(m)))
        return self._state

    def _placed(self, problem: Diagnostic, line: Span) -> Diagnostic:
        if problem.span in (None, line):
            return evolve(problem, span=line)
        notes = [*problem.notes, f"while running the test's line {line.line}"]
        if self._emptied:
            notes.append(
                f"`given` emptied {listing(self._emptied)}; list one as `unchanged` to keep it"
            )
        return evolve(problem, notes=tuple(notes))

    def _fail(self, message: str, *notes: str, hint: str = "") -> RulesError:
        return RulesError(Diagnostic(message, self._span, hint, notes))

    # Moving the game on

    def _given(self, phase: Routine | None, turn: int | None, placements: list[Placement]) -> None:
        if phase:
            self._reach(_starts(phase), f"`{phase.name}`", self._at_random)
        if turn is not None:
            self._reach(lambda m: m.pause == AT_TURN, "a turn", self._at_random)
            self.state.machine.answer = self.state.machine.turn = turn
        if phase or turn is not None:
            self._set_up_at = len(self.state.log)
        if not placements:
            return
        if self._state is None:
            # With no starting point, the table is set as play first reaches a decision.
            self.state.resume()
        if self.state.is_simultaneous:
            hint = "Add `at the start of PHASE`, naming the phase in which they choose."
            raise self._fail(
                "The table can't be set while players are choosing at once.", hint=hint
            )
        emptied = arrange(self.state.machine, placements)
        self._emptied += (zone_name(self._game.program, zone) for zone in emptied)
        self.state.ask_afresh()

    def _reach(
        self, stop: Callable[[Machine], bool], what: str, pick: Callable[[], Move | None]
    ) -> None:
        self._stop = stop
        try:
            is_new = self._state is None
            if not is_new:
                self.state.resume()
            while self.state.machine.pause == DECIDING and (move := pick()):
                self.state.apply(move)
        finally:
            self._stop = None
        if self.state.machine.pause not in (AT_PHASE, AT_TURN):
            raise self._fail(f"The game did not reach {what}.", self._status())

    def _at_random(self) -> Move:
        moves = self.state.legal_moves()
        return moves[int(self._random.random() * len(moves))]

    def _unspoken(self, may_be_forced: bool = True) -> Move | None:
        """What a test need not say: not reacting, and moves that are the only one."""
        moves, m = self.state.legal_moves(), self.state.machine
        if moves and m.program.sites[m.question[0]].kind == "reaction":
            return decline(m.program)
        return moves[0] if len(moves) == 1 and may_be_forced else None

    def _play_on(self) -> None:
        self.state.resume()
        while move := self._unspoken(may_be_forced=False):
            self.state.apply(move)

    def _play_until(self, phase: Routine) -> None:
        self._reach(_starts(phase), f"`{phase.name}`", self._at_random)

    def _play_to_end(self) -> None:
        self.state.resume()
        while not self.state.is_over:
            self.state.apply(self._at_random())

    def _step(self, seat: int, words: Words) -> None:
        if not self._make_move(seat, words):
            message = f"{player_name(seat)} can't do that here."
            raise self._fail(message, f"expected: {' '.join(words)}", self._status())

    def _attempt(self, seat: int, words: Words) -> bool:
        """A move that is not offered ends the test, which passes."""
        return not self._make_move(seat, words)

    def _make_move(self, seat: int, words: Words) -> bool:
        self.state.resume()
        while True:
            state = self.state
            if state.is_simultaneous and seat in state.deciding_players:
                self._state = state = state.asking(seat)
            path = next(_paths(state, seat, words), None)
            if not path and len(close := _abbreviated(state, seat, words)) == 1:
                path = close
            if path:
                for move in path:
                    state.apply(move)
                return True
            skipped = self._unspoken()
            if skipped is None or (state.current_player == seat and self._is_meant_now(words)):
                return False
            state.apply(skipped)

    def _is_meant_now(self, words: Words) -> bool:
        return any(fold(move.parts[0]) == fold(words[0]) for move in self.state.legal_moves())

    def _status(self) -> str:
        state = self.state
        if state.is_over:
            return f"actual:   the game is {'unfinished' if state.is_unfinished else 'over'}"
        moves = [str(move) for move in state.legal_moves()]
        shown = "; ".join(moves[:25]) + ("; ..." if len(moves) > 25 else "")
        return f"actual:   {player_name(state.current_player)} is to choose from: {shown}"

    # Expectations

    def _settled(self) -> Machine:
        """An expectation about the table first lets pending actions go unanswered."""
        while self.state.machine.pause == DECIDING and (
            move := self._unspoken(may_be_forced=False)
        ):
            self.state.apply(move)
        return self.state.machine

    def _words_for(self, m: Machine, function: Function) -> str:
        value, type = outcome.evaluate(m, function), function.value.type
        size = f" ({len(value)} cards)" if type is Type.CARDS and len(value) > 3 else ""
        return tell([describe(m, type, value), size], EVERYTHING)

    def _expect(self, holds: Function, compares: list[tuple[str, Function]]) -> None:
        m = self._settled()
        if not outcome.evaluate(m, holds):
            actual = [
                f"actual:   {text} is {self._words_for(m, value)}" for text, value in compares
            ]
            raise self._fail("This is not so.", f"expected: {holds.span.text}", *actual)

    def _expect_items(self, wording: str, actual: Function, expected: tuple[int, ...]) -> None:
        m, type = self._settled(), actual.value.type
        found = outcome.evaluate(m, actual)
        if type is Type.CARDS:
            found = [m.faces[card] for card in found]
            cards = tuple((m.program.rules.faces[face].name, EVERYONE) for face in sorted(expected))
            names = [Cards(cards).text(EVERYTHING)]
        else:
            names = [tell([describe(m, ITEM_OF[type], item)], EVERYTHING) for item in expected]
        if sorted(found) != sorted(expected):
            notes = f"expected: {listing(names)}", f"actual:   {self._words_for(m, actual)}"
            raise self._fail(f"`{wording}` is not as expected.", *notes)

    def _expect_move(self, seat: int, words: Words, can: bool) -> None:
        """Looks ahead past other players' chances to react, and leaves the game where it was."""
        self.state.resume()
        state, m = self.state.clone(), self.state.machine
        is_possible = False
        while not state.is_over and not is_possible:
            if state.is_simultaneous and seat in state.deciding_players:
                state = state.asking(seat)
            is_possible = any(_paths(state, seat, words, may_stop_short=True))
            is_possible = is_possible or bool(_abbreviated(state, seat, words))
            m = state.machine
            if m.program.sites[m.question[0]].kind != "reaction":
                break
            state.apply(decline(m.program))
        if is_possible != can:
            message = f"{player_name(seat)} {'can' if is_possible else 'cannot'} {' '.join(words)}."
            raise self._fail(message, self._status())

    def _expect_asked(self, seat: int, is_so: bool) -> None:
        self.state.resume()
        if (seat in self.state.deciding_players) != is_so:
            message = f"{player_name(seat)} is {'not ' if is_so else ''}being asked."
            raise self._fail(message, self._status())

    def _expect_heard(self, seat: int, text: str, is_so: bool) -> None:
        self._settled()
        told = [event["text"] for event in self.state.events(seat, self._set_up_at)]
        heard = [line for line in told if fold(text) in fold(line)]
        if bool(heard) != is_so:
            notes = [f"actual:   {line}" for line in (heard or told)[-6:]]
            expected = f"expected: {'' if is_so else 'nothing like '}{text}"
            raise self._fail(
                f"{player_name(seat)} was {'not ' * is_so}told this.", expected, *notes
            )

    def _expect_status(self, status: str, is_so: bool) -> None:
        self._play_on()
        if (self.state.machine.pause == (OVER if status == "over" else UNFINISHED)) != is_so:
            raise self._fail(f"The game is {'not ' if is_so else ''}{status}.", self._status())

    def _expect_wins(self, **about: Any) -> None:
        if problem := balance.check_wins(self._game, self._setting, **about):
            raise self._fail(*problem)

    def _expect_average(self, **about: Any) -> None:
        if problem := balance.check_average(self._game, self._setting, **about):
            raise self._fail(*problem)


def _starts(phase: Routine) -> Callable[[Machine], bool]:
    return lambda m: m.pause == AT_PHASE and m.answer == phase.id


def _paths(
    state: State, seat: int, words: Words, may_stop_short: bool = False
) -> Iterator[list[Move]]:
    """The runs of this seat's moves that the words spell out, one decision after another."""
    if state.current_player != seat:
        return
    keys = [fold(word) for word in words]
    for move in sorted(state.legal_moves(), key=lambda move: -len(move.parts)):
        parts = [fold(part) for part in move.parts]
        used = 1 if fold(move.label) == keys[0] else len(parts) if _spells(keys, parts, move) else 0
        if used == len(keys) or (may_stop_short and parts[: len(keys)] == keys):
            yield [move]
        elif used:
            after = state.clone()
            after.apply(move)
            rest = next(_paths(after, seat, words[used:], may_stop_short), None)
            if rest:
                yield [move, *rest]
            elif set(keys[used:]) <= _chosen_unasked(state, after):
                yield [move]


def _abbreviated(state: State, seat: int, words: Words) -> list[Move]:
    """The moves that these words are short for: `Look 2` for `Look card 2 of P1's row`."""
    keys, found = [fold(word) for word in words], []
    for move in state.legal_moves() if state.current_player == seat else ():
        parts = iter(fold(part) for part in (*move.parts, *move.cards[:1] * bool(move.zone)))
        is_short = keys[0] == fold(move.action or keys[0]) and all(key in parts for key in keys)
        if is_short or " ".join(keys) == fold(move.label):
            found.append(move)
    return found


def _spells(keys: list[str], parts: list[str], move: Move) -> bool:
    """A combo's cards may be listed in any order."""
    fixed = len(parts) - len(move.cards) if len(move.cards) > 1 else len(parts)
    given = keys[: len(parts)]
    return given[:fixed] == parts[:fixed] and sorted(given[fixed:]) == sorted(parts[fixed:])


def _chosen_unasked(before: State, after: State) -> set[str]:
    """A test may spell out choices that the game then made by itself, there being no other."""
    m = before.machine
    is_choice = m.program.sites[m.question[0]].kind == "choose"
    if is_choice and m.question[3] > 1:
        # The last few of several cards, when all that are left must be taken.
        left = m.question[3] - len(m.question[2]) - 1
        return {fold(other.label) for other in m.moves} if len(m.moves) <= left + 1 else set()
    announced = (e for e in after.log[len(before.log) :] if e.kind in ("action", "reaction"))
    parts = [part for event in announced for part in event.parts]
    cards = [name for part in parts if isinstance(part, Cards) for name, _ in part.cards]
    return {fold(name) for name in (*cards, *(tell([part], EVERYTHING) for part in parts))}
