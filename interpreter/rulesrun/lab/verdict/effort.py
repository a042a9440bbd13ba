"""What games cost. It is counted in work and not in time, so that a verdict repeats anywhere.

A unit of work is about a microsecond of one core. tests/benchmarks/balance.py checks that.
"""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rulesrun.api.game import Game
from rulesrun.bots.registry import check_bot, is_built_in, mind_of
from rulesrun.engine.bots.players import EXPERT, GREEDY, SMART
from rulesrun.lab.tally import Tally
from rulesrun.syntax.diagnostics import Diagnostic, UsageError

# The work of `--effort 1`, for each version of a game.
USUAL_WORK = 80_000_000
# The first of these that can play _ENOUGH_GAMES with that work is the usual bot.
USUAL_BOTS = ("expert:16", "expert:4", "expert:1")
_ENOUGH_GAMES = 60_000
# So many deals show how long a game is.
PILOT_DEALS = 8
_STARTING_A_GAME, _REPLAYING, _A_GLANCE, _A_STEP = 60, 1, 12, 0.004
# For each unit of a bot's budget.
_SEARCHING = {GREEDY: 50, SMART: 15, EXPERT: 21}


@frozen
class Prices:
    """Of one version's games."""

    game: Game
    # The choices that bots think about in a game, and the steps of the rules for each decision.
    thoughts: float
    steps: float

    @classmethod
    def of(cls, game: Game, trials: Tally) -> Prices:
        thoughts, steps = trials["free_thoughts",], trials["steps",]
        return cls(game, thoughts.x / max(1, thoughts.y), steps.x / max(1, steps.y))

    def of_thought(self, bots: Sequence[str]) -> float:
        minds = [mind for bot in bots if (mind := mind_of(bot, self.game))]
        searching = sum(
            _SEARCHING.get(mind.kind, 0) * mind.budget
            for mind in minds
            if (mind.kind, mind.budget) != (EXPERT, 1)
        )
        return (_A_GLANCE + searching / len(minds)) * (1 + _A_STEP * self.steps)

    def of_game(self, bots: Sequence[str]) -> float:
        return _STARTING_A_GAME + self.thoughts * self.of_thought(bots)

    def of_trial(self, bots: Sequence[str], thoughts: float, seats: float) -> float:
        """It is held for so many `seats`, and each time some of the game is replayed unthinking."""
        replaying = _STARTING_A_GAME + self.thoughts * _REPLAYING * (1 + _A_STEP * self.steps)
        return seats * replaying + thoughts * self.of_thought(bots)


def usual_bot(prices: Prices) -> str:
    """It is the same for any effort, which only buys more games."""
    affordable = (bot for bot in USUAL_BOTS if prices.of_game([bot]) * _ENOUGH_GAMES <= USUAL_WORK)
    return next(affordable, USUAL_BOTS[-1])


def check_built_in(name: str, game: Game) -> None:
    """Raises UsageError for any other bot, whose work can't be counted."""
    kind, colon, _ = name.partition(":")
    if colon and not is_built_in(name) and kind not in game.strategies:
        hint = "To try a bot of your own, use `rulesrun simulate --seats`."
        raise UsageError(Diagnostic("Only the built-in bots can play here.", None, hint))
    check_bot(name, game)
