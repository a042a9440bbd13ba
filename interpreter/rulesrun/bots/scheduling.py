"""Games between built-in bots, put as the engine takes them."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.api.game import Game
from rulesrun.bots.lessons import taught
from rulesrun.bots.registry import mind_of, seed_of_bot
from rulesrun.engine.bots.objective import Objective
from rulesrun.engine.lab.schedule import Schedule
from rulesrun.subset import ALL_BITS


def schedule_of(
    game: Game, seeds: Sequence[int], lineups: Sequence[Sequence[str]], objective: Objective
) -> Schedule:
    """The same games as with `new_state` and `make_bot`. They take the lineups in rotation.

    Call it before `fast`, since `expert` changes the game's bundle.
    """
    seats = range(len(lineups[0]))
    return Schedule(
        [seed & ALL_BITS for seed in seeds],
        [seed_of_bot(seed, seat) for seed in seeds for seat in seats],
        [
            [taught(mind, game) for name in names if (mind := mind_of(name, game))]
            for names in lineups
        ],
        objective,
    )
