"""Decides where a study's games are played on this machine. The results are the same anywhere."""

from __future__ import annotations

import time
from collections.abc import Sequence

from rulesrun.api.game import Game
from rulesrun.bots.compiling import bundle_of, fast
from rulesrun.bots.lessons import taught
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import mind_of
from rulesrun.engine.bots import sampling

# A unit of a bot's budget costs about this many decisions, for each decision that the bot makes.
_DECISIONS_IN_A_PLAYOUT = 30
_SECONDS_TO_COMPILE = 1.0
_SECONDS_TO_START_PROCESSES = 2.0

# A game, the bot in each of its seats, and how many times to play it.
Load = tuple[Game, Sequence[str], int]


def prepare(loads: Sequence[Load]) -> bool:
    """Learns and compiles what it should, so that no worker has to. Says whether to use any."""
    seconds = 0.0
    for load in (load for load in loads if load[2]):
        if (needed := _seconds_for(*load)) > _SECONDS_TO_COMPILE and bundle_of(load[0]).prepare():
            needed = _seconds_for(*load)
        seconds += needed
    # A user's bot may be slow, and may bring down its process.
    has_own_bots = any(
        not mind_of(name, game) for game, bots, games in loads if games for name in bots
    )
    return has_own_bots or seconds > _SECONDS_TO_START_PROCESSES


def _seconds_for(game: Game, bots: Sequence[str], games: int) -> float:
    budgets = sum(taught(mind, game).budget for name in bots if (mind := mind_of(name, game)))
    return games * _pace(game) * (1 + budgets * _DECISIONS_IN_A_PLAYOUT / len(bots))


def _pace(game: Game) -> float:
    """Seconds for one random game, as it now runs, and about as long again to watch it."""
    objective_of(game)  # Which also takes any wait for the cache.
    started = time.perf_counter()
    fast(game, sampling.sample)(game.build.program, game.build.reached, 4)
    return 2 * (time.perf_counter() - started) / 4
