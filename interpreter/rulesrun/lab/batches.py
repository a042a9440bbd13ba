"""The unit of work: some seeds, played on every version of a game. It can travel to any worker."""

from __future__ import annotations

import pickle
import threading
import time
from collections.abc import Sequence
from itertools import product

from attrs import evolve, frozen

from rulesrun.api.game import Game
from rulesrun.bots.lessons import lend_lessons
from rulesrun.bots.objective import objective_of
from rulesrun.bots.registry import check_bot, mind_of, seed_of_game
from rulesrun.engine.bots.players import EXPERT
from rulesrun.engine.lab.item_sums import most_games
from rulesrun.engine.lab.trials import Trial
from rulesrun.lab.figures import whole_win
from rulesrun.lab.playing import Failure, Played, Round
from rulesrun.lab.tally import Tally, tally_games, tally_skill
from rulesrun.lab.trials import tally_trials

# A loaded game has caches of its own, so threads don't share one.
_loaded = threading.local()


@frozen
class Batch:
    # The pickled games, which hold their rules as text. One more than `seats` is their teacher.
    rules: bytes
    # The bots of each version.
    seats: tuple[tuple[str, ...], ...]
    seed: int
    numbers: range = range(0)
    keeps_games: bool = False
    # If set, the first of these bots plays each team in turn, and the second all the others.
    duel: tuple[str, ...] = ()
    # If set, these trials of restricted play are held instead.
    trials: tuple[Trial, ...] | None = None
    # The one version that a duel or the trials are for.
    version: int = 0

    @property
    def most_games(self) -> int:
        """How many can be played as one batch."""
        return most_games(whole_win(max(map(len, self.seats))))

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
    games = lend(_unpack(batch.rules), batch.seats)
    for game, names in [*zip(games, batch.seats, strict=True), (games[0], batch.duel)]:
        for name in names:
            check_bot(name, game)
    objectives = [objective_of(game) for game in games]
    started = time.perf_counter()
    seeds = [seed_of_game(batch.seed, number) for number in batch.numbers]
    game, teams = games[batch.version], objectives[batch.version].teams
    if batch.trials is not None:
        bots = batch.seats[batch.version]
        tally = Tally() if is_lost else tally_trials(game, seeds, bots, batch.trials)
        return Outcome([tally], [], time.perf_counter() - started)
    if batch.duel:
        teams = [teams[number % len(teams)] for number in batch.numbers[: len(teams)]]
        seats = range(game.players)
        lineups = [tuple(batch.duel[seat not in team] for seat in seats) for team in teams]
        rounds = [Round(game, seeds, lineups)]
    else:
        rounds = [Round(game, seeds, [s]) for game, s in zip(games, batch.seats, strict=True)]
    versions = [each.lose() if is_lost else each.play(batch.keeps_games) for each in rounds]
    tallies = [tally_skill(versions[0], teams)] if batch.duel else tally_games(versions)
    kept = [version.told for version in versions if batch.keeps_games]
    return Outcome(tallies, kept, time.perf_counter() - started)


def lend(games: list[Game], seats: Sequence[Sequence[str]]) -> list[Game]:
    """The games that are to be played, with the lessons of their teacher if there is one."""
    pupils, teachers = games[: len(seats)], games[len(seats) :]
    for teacher, (game, names) in product(teachers, zip(pupils, seats, strict=True)):
        if any((mind := mind_of(name, game)) and mind.kind == EXPERT for name in names):
            lend_lessons(teacher, game)
    return pupils


def _unpack(rules: bytes) -> list[Game]:
    known: tuple[bytes, list[Game]] = getattr(_loaded, "games", (b"", []))
    if known[0] != rules:
        known = _loaded.games = rules, pickle.loads(rules)
    return known[1]
