"""Plays the games that a verdict rests on, spending its effort where the answer is still open."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from attrs import define, evolve, field

from rulesrun.bots.objective import objective_of
from rulesrun.lab import seats
from rulesrun.lab.batches import Batch, pack
from rulesrun.lab.estimates import FEWEST_GAMES
from rulesrun.lab.session import OnProgress, Session
from rulesrun.lab.study import Study, Version
from rulesrun.lab.summary import summarise
from rulesrun.lab.tally import Tally
from rulesrun.lab.verdict import duels
from rulesrun.lab.verdict.costs import cost_column
from rulesrun.lab.verdict.duels import Duel
from rulesrun.lab.verdict.effort import (
    PILOT_DEALS,
    USUAL_BOTS,
    USUAL_WORK,
    Prices,
    check_built_in,
    usual_bot,
)
from rulesrun.lab.verdict.evidence import LOOKS, risk_of
from rulesrun.lab.verdict.power import Powers

# The most of the work that each part gets. Powers get all that is left.
_FOR_SEATS, _FOR_SURVEY, _FOR_LADDER, _FOR_STRATEGIES = 0.2, 0.01, 0.1, 0.15
# With `--effort 1`, more games than these would tell a designer nothing new.
_MOST_GAMES, _MOST_DUELS, _FIRST_DEALS = 16_000, 1000, 250
_GROWTH = 3
_GAMES_FOR_A_VERDICT = 2000


@define
class Case:
    """All that is known of one version, besides its ordinary games."""

    version: Version
    powers: Powers
    prices: Prices
    ladder: dict[Duel, Tally] = field(factory=dict)
    strategies: dict[Duel, Tally] = field(factory=dict)


@define
class Inquiry(Session):
    # Their bots are settled once it is known how long their games are.
    versions: list[Version]
    bot: str | None = None
    effort: float = 1
    seed: int = 0
    pace: Mapping[str, float] = field(factory=dict)
    # The column of the cards' costs, if its name doesn't say so.
    cost: str | None = None
    # The games with no restriction, of all the versions on the same deals.
    study: Study = field(init=False)
    cases: list[Case] = field(factory=list, init=False)
    # Each is played once, or in trials many times over.
    deals: int = field(default=0, init=False)
    _work: Batch = field(init=False)
    _spent: float = field(default=0, init=False)
    _on_progress: OnProgress | None = field(default=None, init=False)

    def run(
        self, jobs: int = 1, scheduler: str | None = None, on_progress: OnProgress | None = None
    ) -> None:
        if not self.effort > 0:
            raise ValueError("`effort` must be above 0")
        self._on_progress = on_progress
        for version in self.versions:
            cost_column(version.game, self.cost)
        self._seat(self.bot or USUAL_BOTS[-1])
        games = math.ceil(_MOST_GAMES * self.effort)
        loads = [(v.game, (*v.seats, *v.game.strategies), games) for v in self.versions]
        with self.working():
            self._tell("Learning the game")
            self.open_workers(loads, jobs, scheduler)
            self._price()
            self._play_freely()
            for number, case in enumerate(self.cases):
                self._play_duels(number, case)
                # Each version has the same work for its own questions.
                left = self._whole_work - self._spent
                self._hold_trials(number, case, left / (len(self.cases) - number))

    @property
    def failed_duels(self) -> int:
        return sum(
            t.failed for c in self.cases for t in (*c.ladder.values(), *c.strategies.values())
        )

    @property
    def _whole_work(self) -> float:
        return USUAL_WORK * self.effort * len(self.versions)

    def _seat(self, bot: str) -> None:
        for version in self.versions:
            check_built_in(bot, version.game)
        self.versions = [evolve(v, seats=(bot,) * v.game.players) for v in self.versions]
        self.study = Study(self.versions, 0, self.seed)
        self.study.tallies = [Tally() for _ in self.versions]
        self.study.risk = risk_of("seats", LOOKS * len(self.versions))
        rules = pack([version.game for version in self.versions])
        self._work = Batch(rules, tuple(version.seats for version in self.versions), self.seed)

    def _price(self) -> None:
        prices = []
        for number, version in enumerate(self.versions):
            pilot = Tally()
            work = evolve(self._work, numbers=range(PILOT_DEALS), trials=(), version=number)
            self._play("Learning the game", work, [pilot], 0)
            prices.append(Prices.of(version.game, pilot))
        self._seat(self.bot or usual_bot(prices[0]))
        self.cases = [
            Case(version, Powers(version.game, len(self.versions)), price)
            for version, price in zip(self.versions, prices, strict=True)
        ]

    def _play_freely(self) -> None:
        study = self.study
        price = sum(case.prices.of_game(case.version.seats) for case in self.cases)
        most = int(min(_FOR_SEATS * self._whole_work / price, _MOST_GAMES * self.effort))
        for look in reversed(range(LOOKS)):
            goal = max(FEWEST_GAMES, most >> look)
            if look and goal < _GAMES_FOR_A_VERDICT:
                continue
            numbers, study.games = range(study.games, goal), goal
            self._play("Seats", evolve(self._work, numbers=numbers), study.tallies, price)
            # Between versions, what has not moved is always open.
            if len(self.cases) == 1 and seats.is_settled(summarise(study)):
                return

    def _play_duels(self, number: int, case: Case) -> None:
        game = case.version.game
        sides = len(objective_of(game).teams)
        for title, share, tallies, wanted in (
            ("Skill", _FOR_LADDER, case.ladder, duels.of_ladder(game, duels.rungs(self.bot))),
            ("Strategies", _FOR_STRATEGIES, case.strategies, duels.of_strategies(game)),
        ):
            for duel in wanted:
                price = case.prices.of_game([duel[0], *[duel[1]] * (sides - 1)])
                affordable = share * USUAL_WORK * self.effort / len(wanted) / price
                games = max(FEWEST_GAMES, int(min(affordable, _MOST_DUELS * self.effort)))
                numbers = range(games + -games % sides)
                work = evolve(self._work, numbers=numbers, duel=duel, version=number)
                self._play(title, work, [tallies.setdefault(duel, Tally())], price)

    def _hold_trials(self, number: int, case: Case, budget: float) -> None:
        powers, prices, bots = case.powers, case.prices, case.version.seats
        end, price = self._spent + budget, prices.of_game(bots)
        deals = range(max(FEWEST_GAMES, int(min(_FOR_SURVEY * budget / price, _FIRST_DEALS))))
        work = evolve(self._work, numbers=deals, trials=(), version=number)
        self._play("Cards", work, [powers.tally], price)
        powers.begin(self.study.tallies[number])
        for look in range(LOOKS):
            trials = powers.open_trials(look)
            if not trials:
                return
            price = prices.of_game(bots) + sum(
                prices.of_trial(
                    bots, powers.thoughts_in(t, prices.thoughts), t.seats * powers.chance_of(t)
                )
                for t in trials
            )
            affordable = (end - self._spent) / (LOOKS - look) / price
            count = int(min(affordable, _FIRST_DEALS * _GROWTH**look * self.effort))
            deals = range(deals.stop, deals.stop + max(1, count))
            work = evolve(work, numbers=deals, trials=tuple(trials))
            self._play("Cards", work, [powers.tally], price)

    def _play(self, title: str, work: Batch, totals: Sequence[Tally], price: float) -> None:
        """`price` is for each seed."""
        spent, done = self._spent, 0
        for outcome in self.play(work, totals):
            done += outcome.tallies[0].games
            self.deals += sum(tally.games for tally in outcome.tallies)
            self._spent = spent + done * price
            self._tell(title)

    def _tell(self, title: str) -> None:
        if self._on_progress:
            self._on_progress(title, min(self._spent, self._whole_work), self._whole_work)
