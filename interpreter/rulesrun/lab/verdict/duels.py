"""One bot among others of another kind: the ladder of skill, and the declared strategies."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, pairwise, permutations

from rulesrun.api.game import Game
from rulesrun.bots.objective import objective_of
from rulesrun.lab import estimates
from rulesrun.lab.figures import whole_win
from rulesrun.lab.tally import Tally
from rulesrun.lab.wording import Data

# The bot that takes each team in turn, and the one that fills the other seats.
Duel = tuple[str, str]
_LOWER_RUNGS, _USUAL_UPPER_RUNGS = ("random", "greedy"), ("expert:1", "expert:16")
# The best bot against random ones takes at least these parts of the wins that luck leaves to take.
_MOSTLY_SKILL, _SOME_SKILL = 0.6, 0.25


def rungs(bot: str | None) -> list[str]:
    """Weakest first. A bot that the designer names is the last, so none need learn the game."""
    return [*dict.fromkeys([*_LOWER_RUNGS, *([bot] if bot else _USUAL_UPPER_RUNGS)])]


def of_ladder(game: Game, bots: Sequence[str]) -> list[Duel]:
    """Each against the one below it, and then the best against the worst."""
    if objective_of(game).is_cooperative:
        return [(bot, bot) for bot in bots]
    steps = [(upper, lower) for lower, upper in pairwise(bots)]
    return [*dict.fromkeys([*steps, (bots[-1], bots[0])])]


def of_strategies(game: Game) -> list[Duel]:
    """Each against each, and against the bot that it plays as, left to do as it likes."""
    names, sides = game.strategies, len(objective_of(game).teams)
    free = [f"{s.bot}:{s.budget}" if s.budget else s.bot for s in game.rules.strategies.values()]
    if sides == 1:
        return [(name, name) for name in dict.fromkeys([*names, *free])]
    pairs = combinations(names, 2) if sides == 2 else permutations(names, 2)
    return [*pairs, *zip(names, free, strict=True)]


def rows(game: Game, tallies: dict[Duel, Tally], risk: float) -> list[Data]:
    """Games that nobody wins lower the fair share, so `wins` is of the games that someone won."""
    sides, whole = len(objective_of(game).teams), whole_win(game.players)
    key = ("skill" if sides == 1 else "decided",)
    played = {duel: tally for duel, tally in tallies.items() if tally[key].y}
    won = [tally[key] for tally in played.values()]
    p_values = [estimates.share_p_value(sums, 1 / sides, whole) for sums in won]
    return [
        {
            "bot": bot,
            "against": against,
            "wins": estimates.share(sums, whole),
            "score": estimates.mean(tally["score", 0]) if sides == 1 else None,
            "fair_share": 1 / sides if sides > 1 else None,
            "is_clear": is_clear,
        }
        for ((bot, against), tally), sums, is_clear in zip(
            played.items(), won, estimates.beyond_noise(p_values, risk), strict=True
        )
    ]


def is_ahead(row: Data) -> bool:
    return bool(row["is_clear"] and row["wins"]["value"] > row["fair_share"])


def widest(ladder: list[Data], bots: Sequence[str]) -> Data | None:
    """The best bot against the worst. None without rivals, or without the games."""
    return next((r for r in ladder if (r["bot"], r["against"]) == (bots[-1], bots[0])), None)


def skill_verdict(row: Data) -> str:
    if not is_ahead(row):
        return "unproven"
    fair = row["fair_share"]
    part = (row["wins"]["value"] - fair) / (1 - fair)
    return "skill" if part >= _MOSTLY_SKILL else "both" if part >= _SOME_SKILL else "luck"


def dominant(duels: list[Data], strategies: Sequence[str]) -> str | None:
    """The strategy that clearly beats each of the others, whichever of the two is outnumbered."""
    for name in strategies if len(strategies) > 1 else ():
        met = [r for r in duels if name in (r["bot"], r["against"]) and r["against"] in strategies]
        rivals = {row["bot"] for row in met} | {row["against"] for row in met}
        if len(rivals) == len(strategies) and all(
            row["is_clear"] and is_ahead(row) == (row["bot"] == name) for row in met
        ):
            return name
    return None
