"""Plays many games of one or more versions of a game, on the same seeds."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator, Sequence

from attrs import define, evolve, field, frozen

from rulesrun.api.game import Game
from rulesrun.bots.registry import check_bot, fill_seats
from rulesrun.lab import sharing
from rulesrun.lab.batches import Batch, Outcome, pack
from rulesrun.lab.estimates import FEWEST_GAMES
from rulesrun.lab.playing import Failure, Played
from rulesrun.lab.running import Stopped, outcomes
from rulesrun.lab.tally import Tally
from rulesrun.lab.workers import MOST_JOBS, Processes, ThisProcess, Workers, WorkersLost

DEFAULT_GAMES = 1000
DEFAULT_SKILL_BOT = "smart:20"
_GAMES_FOR_EACH_SKILL_GAME = 40
_MOST_SKILL_GAMES = 100


@frozen
class Version:
    """A game with its settings, the bots that play it, and how to name it."""

    game: Game
    seats: tuple[str, ...]
    label: str
    # The file or bundled game, as a command line would name it.
    file: str

    @classmethod
    def of(cls, game: Game, seats: Sequence[str], label: str = "", file: str = "") -> Version:
        bots = fill_seats(seats, game.players)
        return cls(game, bots, label or game.title, file or game.sources.main)


OnGame = Callable[[Version, Played | Failure], None]


@define
class Study:
    versions: list[Version]
    games: int = DEFAULT_GAMES
    seed: int = 0
    # Extra games of the first version, with one better bot among random ones.
    skill_games: int = 0
    skill_bot: str = DEFAULT_SKILL_BOT
    # Set it, from a signal handler or another thread, to end early with what has finished.
    stop: threading.Event = field(factory=threading.Event, init=False)
    tallies: list[Tally] = field(factory=list, init=False)
    skill: Tally = field(factory=Tally, init=False)
    # Why the games ended early, if they did.
    interruption: str = field(default="", init=False)
    _can_break_off: bool = field(default=False, init=False)

    def run(
        self,
        jobs: int = 1,
        scheduler: str | None = None,
        on_progress: Callable[[int, bool], None] | None = None,
        on_game: OnGame | None = None,
    ) -> None:
        """`on_progress` is told how many seeds are done, and whether those are the skill games."""
        if min(self.games, jobs) < 1:
            raise ValueError("`games` and `jobs` must be at least 1")
        check_bot(self.skill_bot)
        self.tallies = [Tally() for _ in self.versions]
        rules = pack([version.game for version in self.versions])
        seats = tuple(version.seats for version in self.versions)
        main = Batch(rules, seats, self.seed, range(self.games), keeps_games=bool(on_game))
        skill = evolve(
            main, numbers=range(self.skill_games), keeps_games=False, skill_bot=self.skill_bot
        )
        try:
            with contextlib.closing(self._open_workers(jobs, scheduler)) as workers:
                for work, totals in ((main, self.tallies), (skill, [self.skill])):
                    for outcome in outcomes(work, workers, self.stop):
                        for total, tally in zip(totals, outcome.tallies, strict=True):
                            total.add(tally)
                        if on_game:
                            self._tell_games(outcome, on_game)
                        if on_progress:
                            on_progress(totals[0].games, work is skill)
        except Stopped:
            self.interruption = "Interrupted."
        except WorkersLost as lost:
            self.interruption = str(lost)

    def interrupt(self) -> None:
        """For a signal handler: sets `stop`, and breaks off whatever this process is playing."""
        self.stop.set()
        if self._can_break_off:
            raise Stopped

    @contextlib.contextmanager
    def _breakable(self) -> Iterator[None]:
        try:
            self._can_break_off = True
            yield
        finally:
            self._can_break_off = False

    def _open_workers(self, jobs: int, scheduler: str | None) -> Workers:
        if scheduler is not None:
            from rulesrun.lab.cluster import Cluster

            return Cluster(scheduler)
        loads = [(version.game, version.seats, self.games) for version in self.versions]
        first = self.versions[0].game
        loads.append((first, (self.skill_bot, *["random"] * (first.players - 1)), self.skill_games))
        with self._breakable():
            is_worth_sharing = sharing.prepare(loads)
        jobs = min(jobs, self.games + self.skill_games, MOST_JOBS)
        return Processes(jobs) if jobs > 1 and is_worth_sharing else ThisProcess(self._breakable)

    def _tell_games(self, outcome: Outcome, on_game: OnGame) -> None:
        for games in zip(*outcome.games, strict=True):
            for version, game in zip(self.versions, games, strict=True):
                on_game(version, game)


def usual_skill_games(games: int, players: int) -> int:
    """Search is slow, so a run gets only a few skill games, and a short run none."""
    count = min(games // _GAMES_FOR_EACH_SKILL_GAME, _MOST_SKILL_GAMES)
    return count + -count % players if count >= FEWEST_GAMES else 0
