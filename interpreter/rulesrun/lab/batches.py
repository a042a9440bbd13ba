"""The unit of work: some seeds, played on every version of a game. It can travel to any worker."""

from __future__ import annotations

import pickle
import threading
import time
from collections.abc import Sequence

from attrs import evolve, frozen

from rulesrun.api.game import Game
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import check_bot, seed_of_game
from rulesrun.engine.bots.objective import Objective
from rulesrun.lab.playing import Failure, Played, play
from rulesrun.lab.tally import Tally, tally_games, tally_skill

# A loaded game has caches of its own, so threads don't share one.
_loaded = threading.local()


@frozen
class Batch:
    # The pickled games, which hold their rules as text.
    rules: bytes
    # The bots of each version.
    seats: tuple[tuple[str, ...], ...]
    seed: int
    numbers: range = range(0)
    keeps_games: bool = False
    # If set, this bot plays each team in turn against random players.
    skill_bot: str | None = None

    def halves(self) -> tuple[Batch, Batch]:
        middle = len(self.numbers) // 2
        return evolve(self, numbers=self.numbers[:middle]), evolve(
            self, numbers=self.numbers[middle:]
        )


@frozen
class Outcome:
    """Each list has an entry for each version."""

    tallies: list[Tally]
    games: list[list[Played | Failure]]
    seconds: float


def pack(games: Sequence[Game]) -> bytes:
    """This thread remembers the games, and need not load them again."""
    rules = pickle.dumps(list(games))
    _loaded.games = rules, list(games)
    return rules


def play_batch(batch: Batch, is_lost: bool = False) -> Outcome:
    """With `is_lost`, plays nothing, and reports each game as having brought down its worker."""
    games = _unpack(batch.rules)
    objectives = [objective_of(game) for game in games]
    for name in {name for seats in batch.seats for name in seats} | {batch.skill_bot or "random"}:
        check_bot(name)
    started = time.perf_counter()
    versions = [
        [_play_one(batch, game, seats, number, is_lost) for number in batch.numbers]
        for game, seats in zip(games, batch.seats, strict=True)
    ]
    if batch.skill_bot:
        skilled = [_skilled_team(objectives[0], number) for number in batch.numbers]
        tallies = [tally_skill(versions[0], skilled)]
    else:
        tallies = tally_games(versions, objectives)
    kept = [
        [evolve(game, items={}) if isinstance(game, Played) else game for game in version]
        for version in (versions if batch.keeps_games else ())
    ]
    return Outcome(tallies, kept, time.perf_counter() - started)


def _play_one(
    batch: Batch, game: Game, seats: tuple[str, ...], number: int, is_lost: bool
) -> Played | Failure:
    seed = seed_of_game(batch.seed, number)
    if batch.skill_bot:
        team = _skilled_team(objective_of(game), number)
        seats = tuple(batch.skill_bot if s in team else "random" for s in range(game.players))
    if is_lost:
        message = "error: The process playing this game died each time that it was tried."
        return Failure(seed, seats, message, "worker")
    return play(game, seats, seed, with_items=not batch.skill_bot)


def _skilled_team(objective: Objective, number: int) -> tuple[int, ...]:
    return tuple(objective.teams[number % len(objective.teams)])


def _unpack(rules: bytes) -> list[Game]:
    known: tuple[bytes, list[Game]] = getattr(_loaded, "games", (b"", []))
    if known[0] != rules:
        known = _loaded.games = rules, pickle.loads(rules)
    return known[1]
