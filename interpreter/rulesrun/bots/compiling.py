"""All that bots do in the engine is compiled together, once for each game, when that repays it."""

from __future__ import annotations

from collections.abc import Callable
from operator import or_
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rulesrun.api.game import Game
from rulesrun.engine.bots import players, sampling
from rulesrun.engine.bots.expert import learning
from rulesrun.engine.bots.expert.senses import Senses
from rulesrun.engine.lab import exploring, item_sums, runs, trials

if TYPE_CHECKING:
    from rulesrun.native import Bundle

_Function = TypeVar("_Function", bound=Callable[..., Any])
_ASLEEP = Senses()
ENTRIES = (
    *(players.think, sampling.sample, exploring.explore),
    *(runs.play_watched, runs.play_to_ends, item_sums.sum_items, trials.hold_trials),
)


def fast(game: Game, entry: _Function) -> _Function:
    return cast(_Function, bundle_of(game)[entry])


def bundle_of(game: Game) -> Bundle:
    """`expert` is left out until it is wanted, since it takes as long to compile as the rest."""
    senses = vars(game).get("_senses", _ASLEEP)
    entries = (*ENTRIES, learning.learn) if senses.is_awake else ENTRIES
    return game.bundle(entries, lazy=True, constants=[senses])


def wake(game: Game) -> Senses:
    """From now on, the game's bundle has `expert` in it."""
    if "_senses" not in vars(game):
        from rulesrun.bots.senses import senses_in

        vars(game).setdefault("_senses", senses_in(game.build))
    senses: Senses = vars(game)["_senses"]
    return senses


def note_reached(game: Game, reached: list[bool]) -> None:
    """An entry may change no argument, so it marks a copy of what tests have reached."""
    game.build.reached[:] = map(or_, game.build.reached, reached)
