"""Balance figures from many games. Each call returns the data that its command prints as JSON."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.api.game import Game
from rulesrun.lab.comparison import compare_versions
from rulesrun.lab.study import DEFAULT_GAMES, DEFAULT_SKILL_BOT, Study, Version
from rulesrun.lab.summary import summarise
from rulesrun.lab.wording import Data

__all__ = ["compare", "html_report", "simulate"]


def simulate(
    game: Game,
    games: int = DEFAULT_GAMES,
    *,
    seats: Sequence[str] | str = "random",
    seed: int = 0,
    skill_games: int = 0,
    skill_bot: str = DEFAULT_SKILL_BOT,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Data:
    study = Study([Version.of(game, _names(seats))], games, seed, skill_games, skill_bot)
    study.run(jobs, scheduler)
    return summarise(study)


def compare(
    base: Game,
    *variants: Game,
    games: int = DEFAULT_GAMES,
    seats: Sequence[str] | str = "random",
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Data:
    study = Study([Version.of(game, _names(seats)) for game in (base, *variants)], games, seed)
    study.run(jobs, scheduler)
    return compare_versions(study)


def html_report(data: Data) -> str:
    """One self-contained page, for what `simulate` or `compare` returned."""
    from rulesrun.lab import page

    return page.html_report(data)


def _names(seats: Sequence[str] | str) -> Sequence[str]:
    return [name.strip() for name in seats.split(",")] if isinstance(seats, str) else seats
