"""Looks for a shorter game that goes wrong in the same way.

It tries other seeds and fewer players, then leaves out runs of moves, then plays on at random from
part of the way through. Effort is counted in decisions, so the result is the same on any machine.
"""

from __future__ import annotations

import random
from collections.abc import Sequence

from rulesrun.api.game import Game
from rulesrun.api.state import State
from rulesrun.scenarios.random_games import Policy, Trial, at_random, play
from rulesrun.wording.faults import ENDLESS
from rulesrun.wording.moves import Move

_EFFORT = 45_000
_COST_OF_A_GAME = 20
_COST_OF_AN_ENDLESS_LOOP = 5_000


def shrink(failure: Trial, games: Sequence[Game]) -> Trial:
    """`games` are the same rules for each number of players that may be tried."""
    search = _Search(failure)
    search.try_other_seeds([game for game in games if game.players <= failure.game.players])
    search.leave_out_moves()
    search.try_other_endings()
    search.leave_out_moves()
    return search.best


class _Search:
    def __init__(self, failure: Trial) -> None:
        self.best = failure
        self._effort_left = 0

    def try_other_seeds(self, games: Sequence[Game]) -> None:
        self._effort_left = _EFFORT // 3
        longest, seed = len(self.best.moves), 0
        while self._effort_left > 0 and (self.best.moves or self.best.game is not games[0]):
            for game in games:
                if game.players < self.best.game.players:
                    self._try(game, seed, at_random(seed), 2 * longest + 1)
                elif game.players == self.best.game.players:
                    self._try(game, seed, at_random(seed), len(self.best.moves) - 1)
            seed += 1

    def leave_out_moves(self) -> None:
        self._effort_left = _EFFORT // 6
        size = len(self.best.moves) // 2
        while size and self._effort_left > 0:
            start = 0
            while start < len(self.best.moves) and self._effort_left > 0:
                labels = [label for _, label in self.best.moves]
                policy = _following(labels[:start] + labels[start + size :])
                if not self._try(self.best.game, self.best.seed, policy, len(labels) - 1):
                    start += size
            size = size - 1 if size <= 4 else size // 2

    def try_other_endings(self) -> None:
        self._effort_left = _EFFORT // 3
        chance = random.Random(0)
        while self._effort_left > 0 and len(self.best.moves) > 1:
            kept = self.best.moves[: int(chance.random() * (len(self.best.moves) - 1))]
            policy = _following([label for _, label in kept], at_random(chance.getrandbits(32)))
            self._try(self.best.game, self.best.seed, policy, len(self.best.moves) - 1)

    def _try(self, game: Game, seed: int, policy: Policy, most_moves: int) -> bool:
        trial = play(game, seed, lambda s: policy(s) if s.decisions < most_moves else None)
        self._effort_left -= _COST_OF_A_GAME + len(trial.moves)
        if trial.problem and trial.problem.message == ENDLESS:
            self._effort_left -= _COST_OF_AN_ENDLESS_LOOP
        is_better = trial.fault == self.best.fault and _size(trial) < _size(self.best)
        if is_better:
            self.best = trial
        return is_better


def _size(trial: Trial) -> tuple[int, int]:
    return trial.game.players, len(trial.moves)


def _following(labels: Sequence[str], afterwards: Policy = lambda state: None) -> Policy:
    """Makes these moves, whoever is asked, and passes over those that no longer fit."""
    waiting = list(reversed(labels))

    def pick(state: State) -> Move | None:
        legal = {move.label: move for move in state.legal_moves()}
        declined = state.game.labeller.decline
        while waiting:
            if waiting[-1] not in legal and declined.label in legal:
                return declined
            if move := legal.get(waiting.pop()):
                return move
        return afterwards(state)

    return pick
