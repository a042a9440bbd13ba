"""Plays many games of one or more versions of a game, on the same seeds."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import define, field, frozen

from rulesrun.api.game import Game
from rulesrun.bots.registry import check_bot, fill_seats
from rulesrun.lab.batches import Batch, Outcome, lend, pack
from rulesrun.lab.estimates import FEWEST_GAMES, RISK
from rulesrun.lab.playing import Failure, Played
from rulesrun.lab.session import OnProgress, Session
from rulesrun.lab.tally import Tally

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
    # The lines of a variant that it has beyond that file.
    edits: tuple[str, ...] = ()

    @classmethod
    def of(cls, game: Game, seats: Sequence[str], label: str = "", file: str = "") -> Version:
        bots = fill_seats(seats, game.players, game)
        return cls(game, bots, label or game.title, file or game.sources.main)


OnGame = Callable[[Version, Played | Failure], None]


@define
class Study(Session):
    versions: list[Version]
    games: int = DEFAULT_GAMES
    seed: int = 0
    # Extra games of the first version, with one better bot among random ones.
    skill_games: int = 0
    skill_bot: str = DEFAULT_SKILL_BOT
    # The chance of any false claim about seats, or about skill.
    risk: float = field(default=RISK, init=False)
    # If set, `expert` plays by what it learnt of this game, which differs only in its numbers.
    teacher: Game | None = field(default=None, init=False)
    tallies: list[Tally] = field(factory=list, init=False)
    skill: Tally = field(factory=Tally, init=False)

    def run(
        self,
        jobs: int = 1,
        scheduler: str | None = None,
        on_progress: OnProgress | None = None,
        on_game: OnGame | None = None,
    ) -> None:
        if min(self.games, jobs) < 1:
            raise ValueError("`games` and `jobs` must be at least 1")
        check_bot(self.skill_bot, self.versions[0].game)
        self.tallies = [Tally() for _ in self.versions]
        games = [*(version.game for version in self.versions), *filter(None, [self.teacher])]
        rules = pack(games)
        seats = tuple(version.seats for version in self.versions)
        main = Batch(rules, seats, self.seed, range(self.games), keeps_games=bool(on_game))
        skill = Batch(
            rules, seats, self.seed, range(self.skill_games), duel=(self.skill_bot, "random")
        )
        lend(games, seats)
        loads = [(version.game, version.seats, self.games) for version in self.versions]
        first = self.versions[0].game
        loads.append((first, (self.skill_bot, *["random"] * (first.players - 1)), self.skill_games))
        with self.working():
            self.open_workers(loads, jobs, scheduler)
            for title, work, totals in (
                ("Games", main, self.tallies),
                ("Skill games", skill, [self.skill]),
            ):
                for outcome in self.play(work, totals):
                    if on_game:
                        self._tell_games(outcome, on_game)
                    if on_progress:
                        on_progress(title, totals[0].games, len(work.numbers))

    def _tell_games(self, outcome: Outcome, on_game: OnGame) -> None:
        for games in zip(*outcome.games, strict=True):
            for version, game in zip(self.versions, games, strict=True):
                on_game(version, game)


def usual_skill_games(games: int, players: int) -> int:
    """Search is slow, so a run gets only a few skill games, and a short run none."""
    count = min(games // _GAMES_FOR_EACH_SKILL_GAME, _MOST_SKILL_GAMES)
    return count + -count % players if count >= FEWEST_GAMES else 0
