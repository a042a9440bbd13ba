"""Plays games at random, looking for the ones that go wrong."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence

from attrs import frozen

from rulesrun.api.game import Game
from rulesrun.api.match import Played
from rulesrun.api.state import State
from rulesrun.bots.compiling import fast, note_reached
from rulesrun.engine.lab.exploring import explore
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span
from rulesrun.wording.events import Event, worded
from rulesrun.wording.moves import Move

# Picks the next move, or None to leave the game there.
Policy = Callable[[State], Move | None]
UNFINISHED = f"The game was still going after {limits.DECISIONS:,} decisions."


@frozen
class Trial:
    """One game. `state` is None if it went wrong before the first decision."""

    game: Game
    seed: int
    moves: Sequence[Played]
    state: State | None
    problem: Diagnostic | None = None

    @property
    def is_unfinished(self) -> bool:
        return self.problem is not None and self.problem.message == UNFINISHED

    @property
    def fault(self) -> object:
        """The same for two games that went wrong in the same way, whoever was playing."""
        if self.problem is None:
            return None
        return UNFINISHED if self.is_unfinished else self.problem.span or self.problem.message


def at_random(seed: int) -> Policy:
    """The moves that `play to the end` makes in a test with this seed."""
    chance = random.Random(seed)

    def pick(state: State) -> Move:
        moves = state.legal_moves()
        return moves[int(chance.random() * len(moves))]

    return pick


def play(game: Game, seed: int, policy: Policy, record: bool = False) -> Trial:
    moves: list[Played] = []
    state = None
    try:
        state = game.new_state(seed, record=record)
        while not state.is_over and (move := policy(state)):
            moves.append((state.current_player, move.label))
            state.apply(move)
        if state.is_unfinished:
            return Trial(game, seed, moves, state, _never_ends(state))
        if state.is_over:
            # Working these out can go wrong too.
            _ = state.scores, state.winners
    except RulesError as error:
        return Trial(game, seed, moves, state, error.diagnostics[0])
    return Trial(game, seed, moves, state)


def play_many(game: Game, first_seed: int, count: int) -> tuple[int, list[Event]]:
    """Plays `at_random` with seeds counting up, until a game goes wrong. Gives how many did not,
    and enough of their events to show all that was done with each card."""
    build = game.build
    found = fast(game, explore)(build.program, first_seed, count, build.reached)
    note_reached(game, found.reached)
    return found.games, [worded(build, event) for event in found.events]


def _never_ends(state: State) -> Diagnostic:
    spans = (state.game.build.step_spans[frame.step] for frame in state.play.m.frames)
    outermost: Span | None = next(filter(None, spans), None)
    hint = "Make sure that it ends however badly people play, such as with: "
    return Diagnostic(UNFINISHED, outermost, hint + "end when turn-number is 200")
