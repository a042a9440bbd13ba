"""All that bots do in the engine is compiled together, once for each game, when that repays it."""

from __future__ import annotations

from collections.abc import Callable
from operator import or_
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rulesrun.api.game import Game
from rulesrun.engine.bots import players, sampling
from rulesrun.engine.lab import exploring, item_sums, runs

if TYPE_CHECKING:
    from rulesrun.native import Bundle

_Function = TypeVar("_Function", bound=Callable[..., Any])
ENTRIES = (
    *(players.think, sampling.sample, exploring.explore),
    *(runs.play_watched, runs.play_to_ends, item_sums.sum_items),
)


def fast(game: Game, entry: _Function) -> _Function:
    return cast(_Function, bundle_of(game)[entry])


def bundle_of(game: Game) -> Bundle:
    return game.bundle(ENTRIES, lazy=True)


def note_reached(game: Game, reached: list[bool]) -> None:
    """An entry may change no argument, so it marks a copy of what tests have reached."""
    game.build.reached[:] = map(or_, game.build.reached, reached)
