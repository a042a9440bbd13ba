"""Balance figures from many games. Each call returns the data that its command prints as JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rulesrun.api.game import Game
from rulesrun.lab.comparison import compare_versions
from rulesrun.lab.study import DEFAULT_GAMES, DEFAULT_SKILL_BOT, Study, Version
from rulesrun.lab.summary import summarise
from rulesrun.lab.wording import Data

__all__ = ["balance", "compare", "html_report", "simulate"]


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


def balance(
    game: Game,
    *variants: Game,
    effort: float = 1,
    bot: str | None = None,
    seed: int = 0,
    pace: Mapping[str, float] | None = None,
    cost: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Data:
    from rulesrun.lab.verdict.inquiry import Inquiry
    from rulesrun.lab.verdict.report import verdict_of

    versions = [Version.of(each, ["random"]) for each in (game, *variants)]
    inquiry = Inquiry(versions, bot, effort, seed, pace or {}, cost)
    inquiry.run(jobs, scheduler)
    return verdict_of(inquiry)


def html_report(data: Data) -> str:
    """One self-contained page, for what `balance`, `simulate` or `compare` returned."""
    from rulesrun.lab import page

    return page.html_report(data)


def _names(seats: Sequence[str] | str) -> Sequence[str]:
    return [name.strip() for name in seats.split(",")] if isinstance(seats, str) else seats
