"""What cards cost, and how much power is usual at each cost."""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from itertools import combinations

from rulesrun.api.game import Game
from rulesrun.ir.things import Column
from rulesrun.ir.types import Type
from rulesrun.syntax.diagnostics import Diagnostic, UsageError, did_you_mean
from rulesrun.syntax.words import fold

_USUAL_TITLES = ("cost", "price", "mana", "mana cost", "energy")
_FEWEST_FOR_A_TREND = 5


def cost_column(game: Game, title: str | None) -> Column | None:
    """Raises UsageError if the game has no column of numbers with this `title`."""
    columns = {key: c for key, c in game.rules.columns.items() if c.type is Type.NUMBER}
    if title is None:
        return next((columns[key] for key in map(fold, _USUAL_TITLES) if key in columns), None)
    if fold(title) not in columns:
        names = [column.name for column in columns.values()]
        hint = did_you_mean(title, names) or f"Those that it has are: {', '.join(names) or 'none'}."
        message = f"{game.title} has no column of numbers called `{title}`."
        raise UsageError(Diagnostic(message, None, hint))
    return columns[fold(title)]


def trend(points: Sequence[tuple[int, float]]) -> tuple[float, float] | None:
    """The slope and height of Theil and Sen's line, which a few wild cards can't drag about."""
    slopes = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in combinations(points, 2) if a[0] != b[0]]
    if len(points) < _FEWEST_FOR_A_TREND or not slopes:
        return None
    slope = statistics.median(slopes)
    return slope, statistics.median(power - slope * cost for cost, power in points)
