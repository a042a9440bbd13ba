"""Carries out one test, line by line. A failure is a RulesError at the test's line."""

from __future__ import annotations

import random
from collections.abc import Callable
from typing import assert_never

from attrs import evolve

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.check import scenario_steps as checked
from rulesrun.check.scenario_steps import Placement, Step
from rulesrun.check.scenarios import Setting
from rulesrun.engine import play
from rulesrun.engine.machine import AT_TURN, DECIDING, OVER, UNFINISHED, Machine
from rulesrun.engine.records import EVERYONE
from rulesrun.ir.reading import uses_any
from rulesrun.ir.steps import Routine
from rulesrun.ir.types import ITEM_OF, Type
from rulesrun.ir.values import Function, Winners
from rulesrun.scenarios import balance
from rulesrun.scenarios.arranging import arrange
from rulesrun.scenarios.describing import describe_table, players_out
from rulesrun.scenarios.holding import ask_afresh, evaluate, in_words, is_held, resume
from rulesrun.scenarios.reading import Reader, Words
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span
from rulesrun.syntax.words import fold
from rulesrun.wording.events import Event
from rulesrun.wording.moves import Move
from rulesrun.wording.values import zone_name
from rulesrun.wording.words import EVERYTHING, Cards, listing, player_name


class Playback:
    def __init__(self, game: Game, setting: Setting) -> None:
        self._game = game
        self._setting = setting
        self._random = random.Random(setting.seed)
        self._state: State | None = None
        self._reader = Reader(game.rules)
        # The line being run.
        self.span: Span | None = None
        self._emptied: list[str] = []
        # The entries of the log that are only the random play that led to a starting point.
        self._setting_up: set[int] = set()
        self._out_by_chance: list[int] = []

    def run(self, steps: list[Step]) -> list[Step]:
        """Returns the steps left over, if a move that was only tried ends the test."""
        for done, step in enumerate(steps, 1):
            self.span = step.span
            try:
                is_finished = self._carry_out(step)
                if self._state and self._state.is_over:
                    # Working these out can go wrong too.
                    _ = self._state.scores, self._state.winners
            except RulesError as error:
                raise RulesError(
                    *(self._placed(found, step.span) for found in error.diagnostics)
                ) from None
            if is_finished:
                return steps[done:]
        return []

    def _carry_out(self, step: Step) -> bool:
        """Whether it ends the test."""
        match step:
            case checked.Given():
                self._given(step.phase, step.turn, step.placements, step.players)
            case checked.MakeMove():
                self._step(step.seat, step.words)
            case checked.Attempt():
                return not self._make_move(step.seat, step.words)
            case checked.PlayOn():
                self._play_on()
            case checked.PlayUntil():
                self._play_until(step.phase)
            case checked.PlayToEnd():
                self._play_to_end()
            case checked.Expect():
                self._expect(step.holds, step.compares)
            case checked.ExpectItems():
                self._expect_items(step.wording, step.actual, step.expected)
            case checked.ExpectMove():
                self._expect_move(step.seat, step.words, step.can)
            case checked.ExpectAsked():
                self._expect_asked(step.seat, step.is_so)
            case checked.ExpectHeard():
                self._expect_heard(step.seat, step.text, step.is_so)
            case checked.ExpectStatus():
                self._expect_status(step.status, step.is_so)
            case checked.ExpectWins() | checked.ExpectShare() | checked.ExpectAverage():
                if problem := balance.failure_of(self._game, self._setting, step):
                    raise self._fail(*problem)
            case _:
                assert_never(step)
        return False

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(self._state.log) if self._state else ()

    def table(self) -> list[str]:
        return describe_table(self._state) if self._state else []

    @property
    def state(self) -> State:
        return self._state or self._begin(play.NOWHERE)

    def _begin(self, stops_at: int) -> State:
        state = self._game.unstarted(self._setting.seed, record=True)
        state.play.stops_at = stops_at
        state.change(play.advance)
        self._state = state
        return state

    def _placed(self, problem: Diagnostic, line: Span) -> Diagnostic:
        if self._out_by_chance:
            out = listing([player_name(seat) for seat in self._out_by_chance])
            note = f"{out} went out before the starting point; under `given`, say who is in with"
            problem = evolve(problem, notes=(*problem.notes, f"{note} `players: everyone`"))
        if problem.span in (None, line):
            return evolve(problem, span=line)
        notes = [*problem.notes, f"while running the test's line {line.line}"]
        if self._emptied:
            notes.append(
                f"`given` emptied {listing(self._emptied)}; list one as `unchanged` to keep it"
            )
        return evolve(problem, notes=tuple(notes))

    def _fail(self, message: str, *notes: str, hint: str = "") -> RulesError:
        return RulesError(Diagnostic(message, self.span, hint, notes))

    # Moving the game on

    def _given(
        self,
        phase: Routine | None,
        turn: int | None,
        placements: list[Placement],
        players: tuple[int, ...] | None,
    ) -> None:
        told, were_out = len(self.events), self._out() if self._state else []
        if phase:
            self._reach(phase.id, f"`{phase.name}`", self._at_random)
        if turn is not None:
            self._reach(play.ANY_TURN, "a turn", self._at_random)
            self.state.play.m.answer = self.state.play.m.turn = turn
        if phase or turn is not None:
            self._setting_up.update(range(told, len(self.state.log)))
            self._out_by_chance += (seat for seat in self._out() if seat not in were_out)
        if not placements and not players:
            return
        if self._state is None:
            # With no starting point, the table is set as play first reaches a decision.
            resume(self.state)
        if self.state.is_simultaneous:
            hint = "Add `at the start of PHASE`, naming the phase in which they choose."
            raise self._fail(
                "The table can't be set while players are choosing at once.", hint=hint
            )
        emptied = arrange(self.state, placements)
        self._emptied += (zone_name(self._game.build, zone) for zone in emptied)
        if players:
            self._put_in(players)
        ask_afresh(self.state)

    def _out(self) -> list[int]:
        return players_out(self.state)

    def _put_in(self, players: tuple[int, ...]) -> None:
        m = self.state.play.m
        m.active = list(players)
        self._out_by_chance = []
        acting = m.turn if m.pause == AT_TURN else self.state.current_player
        if m.pause in (AT_TURN, DECIDING) and acting in self._out():
            hint = "List them too, or start at another player's turn."
            raise self._fail(f"{player_name(acting)} is about to play, so can't be out.", hint=hint)

    def _reach(self, stop: int, what: str, pick: Callable[[], Move | None]) -> None:
        """`stop` is the number of a phase, or ANY_TURN."""
        if self._state is None:
            self._begin(stop)
        else:
            self.state.play.stops_at = stop
            resume(self.state)
        while self.state.play.m.pause == DECIDING and (move := pick()):
            self.state.apply(move)
        self.state.play.stops_at = play.NOWHERE
        if not is_held(self.state):
            raise self._fail(f"The game did not reach {what}.", self._status())

    def _at_random(self) -> Move:
        moves = self.state.legal_moves()
        return moves[int(self._random.random() * len(moves))]

    def _unspoken(self, may_be_forced: bool = True) -> Move | None:
        """What a test need not say: not reacting, and moves that are the only one."""
        moves = self.state.legal_moves()
        if self.state.kind_of_decision == "reaction":
            return self._game.labeller.decline
        return moves[0] if len(moves) == 1 and may_be_forced else None

    def _play_on(self) -> None:
        resume(self.state)
        while move := self._unspoken(may_be_forced=False):
            self.state.apply(move)

    def _play_until(self, phase: Routine) -> None:
        self._reach(phase.id, f"`{phase.name}`", self._at_random)

    def _play_to_end(self) -> None:
        resume(self.state)
        while not self.state.is_over:
            self.state.apply(self._at_random())

    def _step(self, seat: int, words: Words) -> None:
        if not self._make_move(seat, words):
            message = f"{player_name(seat)} can't do that here."
            raise self._fail(message, f"expected: {' '.join(words)}", self._status())

    def _make_move(self, seat: int, words: Words) -> bool:
        resume(self.state)
        while True:
            state = self.state
            if state.is_simultaneous and seat in state.deciding_players:
                self._state = state = state.asking(seat)
            paths = self._reader.readings(state, seat, words)
            if len(paths) == 1:
                for move in paths[0]:
                    state.apply(move)
                return True
            skipped = self._unspoken()
            if skipped and not (state.current_player == seat and self._is_meant_now(words)):
                state.apply(skipped)
            elif paths:
                fits = "; ".join(", ".join(move.label for move in path) for path in paths)
                hint = "Write more of the move that you mean."
                raise self._fail(
                    "This could be more than one move.", f"such as:  {fits}", hint=hint
                )
            else:
                return False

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
        while self.state.play.m.pause == DECIDING and (move := self._unspoken(may_be_forced=False)):
            self.state.apply(move)
        return self.state.play.m

    def _words_for(self, function: Function) -> str:
        value, type = evaluate(self.state, function), function.value.type
        size = f" ({len(value)} cards)" if type is Type.CARDS and len(value) > 3 else ""
        return in_words(self.state, type, value) + size

    def _expect(self, holds: Function, compares: list[tuple[str, Function]]) -> None:
        self._settled()
        self._refuse_early_winners(holds)
        if not evaluate(self.state, holds):
            actual = [f"actual:   {text} is {self._words_for(value)}" for text, value in compares]
            raise self._fail("This is not so.", f"expected: {holds.span.text}", *actual)

    def _refuse_early_winners(self, claim: Function) -> None:
        """Until the end nobody is among the winners, so it proves nothing that P1 is not."""
        asks_for_none = fold(claim.span.text).endswith(("winners is nothing", "winners is empty"))
        if not self.state.is_over and not asks_for_none and uses_any((Winners,), claim.value):
            hint = "Play on to the end first, or write `expect the game is not over`."
            raise self._fail("The game is not over, so it has no winners yet.", hint=hint)

    def _expect_items(self, wording: str, actual: Function, expected: tuple[int, ...]) -> None:
        m, type = self._settled(), actual.value.type
        found = evaluate(self.state, actual)
        if type is Type.CARDS:
            found = [m.faces[card] for card in found]
            cards = tuple(
                (self._game.rules.faces[face].name, EVERYONE) for face in sorted(expected)
            )
            names = [Cards(cards).text(EVERYTHING)]
        else:
            names = [in_words(self.state, ITEM_OF[type], item) for item in expected]
        if sorted(found) != sorted(expected):
            notes = f"expected: {listing(names)}", f"actual:   {self._words_for(actual)}"
            raise self._fail(f"`{wording}` is not as expected.", *notes)

    def _expect_move(self, seat: int, words: Words, can: bool) -> None:
        """Looks ahead past other players' chances to react, and leaves the game where it was."""
        resume(self.state)
        state = self.state.clone()
        while True:
            if state.is_simultaneous and seat in state.deciding_players:
                state = state.asking(seat)
            is_possible = self._reader.can_start(state, seat, words)
            if not is_possible and state.kind_of_decision == "action":
                self._refuse_bare_choices(state, seat, words)
            if is_possible or state.kind_of_decision != "reaction":
                break
            state.apply(self._game.labeller.decline)
        if is_possible != can:
            message = f"{player_name(seat)} {'can' if is_possible else 'cannot'} {' '.join(words)}."
            raise self._fail(message, self._status())

    def _refuse_bare_choices(self, state: State, seat: int, words: Words) -> None:
        if action := self._reader.action_left_off(state, seat, words):
            move = " ".join((action, *words))
            message = f"This names no action, though {player_name(seat)} can {move}."
            raise self._fail(message, self._status(), hint="Start with the action's name.")

    def _expect_asked(self, seat: int, is_so: bool) -> None:
        resume(self.state)
        if (seat in self.state.deciding_players) != is_so:
            message = f"{player_name(seat)} is {'not ' if is_so else ''}being asked."
            raise self._fail(message, self._status())

    def _expect_heard(self, seat: int, text: str, is_so: bool) -> None:
        self._settled()
        events = (event for at, event in enumerate(self.events) if at not in self._setting_up)
        told = [event.to_dict(seat)["text"] for event in events if event.is_told_to(seat)]
        heard = [line for line in told if fold(text) in fold(line)]
        if bool(heard) != is_so:
            notes = [f"actual:   {line}" for line in (heard or told)[-6:]]
            expected = f"expected: {'' if is_so else 'nothing like '}{text}"
            raise self._fail(
                f"{player_name(seat)} was {'not ' * is_so}told this.", expected, *notes
            )

    def _expect_status(self, status: str, is_so: bool) -> None:
        self._play_on()
        if (self.state.play.m.pause == (OVER if status == "over" else UNFINISHED)) != is_so:
            raise self._fail(f"The game is {'not ' if is_so else ''}{status}.", self._status())
