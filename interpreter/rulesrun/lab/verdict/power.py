"""What each card, combo and action causes, and which of them need more games.

engine/lab/trials.py holds the trials.
"""

from __future__ import annotations

import math
import statistics

from attrs import define, evolve, frozen

from rulesrun.api.game import Game
from rulesrun.bots.objective import objective_of
from rulesrun.engine.lab import trials
from rulesrun.engine.lab.trials import BOTH, CHOSEN, DEALT, DENIED, MADE, Trial
from rulesrun.lab.estimates import FEWEST_GAMES
from rulesrun.lab.figures import whole_win
from rulesrun.lab.items import Item, items_of
from rulesrun.lab.tally import Tally
from rulesrun.lab.trials import is_by_score
from rulesrun.lab.verdict.evidence import LOOKS, NO_EFFECT, Effect, risk_of, which_are_clear
from rulesrun.syntax.words import fold

# These are shares of a win: the least gain worth a claim, one that a thing never worth playing
# can't reach, and an interval too narrow to be worth more games.
LEAST_GAIN, _SMALL_GAIN, _NARROW = 0.01, 0.02, 0.0075
# With each look, only this share as many open questions get games.
_NARROWING, _FEWEST_KEPT = 0.7, 5
# Bots shun a thing that they use in a smaller share than this of the games that offer it.
_HARDLY_EVER = 0.15
_CHOSEN_KINDS = ("action", "reaction")


@define
class Rating:
    item: Item
    trial: Trial
    # What the trials show that it gains. None until there has been one.
    gain: Effect | None
    # The same, but for a card it is less what a middling card gains.
    power: Effect | None = None
    is_clear: bool = False
    is_never_worth_it: bool = False


@frozen
class Ranking:
    """Each list is strongest first, and those with no power yet come last."""

    cards: list[Rating]
    combos: list[Rating]
    actions: list[Rating]
    # How much a game is worth, and the most that a power can be.
    stake: float = 1.0
    most: float = 1.0


class Powers:
    def __init__(self, game: Game, versions: int) -> None:
        self.tally = Tally()
        self._game, self._items, self._versions = game, items_of(game), versions
        # How much a game is worth: a win, or a wide margin of points.
        self.stake = 2 * objective_of(game).usual_margin if is_by_score(game) else 1.0
        self._dealt_decks: set[str] = set()
        self._made: list[Item] = []

    def begin(self, free_games: Tally) -> None:
        """After some deals with no trials. A deck's cards are all tried alike, to be comparable."""
        lead: dict[str, int] = {}
        for number, face in enumerate(self._game.rules.faces):
            dealt, offered = (self._count(number, c) for c in (trials.DEALS_FIRST, trials.OFFERS))
            lead[face.deck] = lead.get(face.deck, 0) + 2 * dealt - offered
        self._dealt_decks = {deck for deck, count in lead.items() if count >= 0}
        combos = (item for item in self._items.declared if item[0] == "combo")
        self._made = [item for item in combos if free_games["players", *item].x]

    @property
    def rated(self) -> list[Item]:
        """All that a player could be denied. A card's own action counts as the card."""
        cards = {face.key for face in self._game.rules.faces}
        return [
            (kind, name, table)
            for kind, name, table in self._items.declared
            if kind in ("card", "combo") or (kind in _CHOSEN_KINDS and fold(name) not in cards)
        ]

    def share_using(self, item: Item) -> float | None:
        """Of the players who had the chance."""
        number = self._items.numbers[item]
        offers = self._count(number, trials.OFFERS)
        return self._count(number, trials.USES) / offers if offers else None

    def ranking(self) -> Ranking:
        rated = [
            Rating(item, trial, self._effect(trial, BOTH if item[0] == "card" else DENIED))
            for item in self.rated
            if (trial := self._trial_of(item))
        ]
        # Being dealt a card and being free to choose one are not worth the same.
        gains = [(r.trial.way, r.gain) for r in rated if r.gain and r.item[0] == "card"]
        middles = {way: _middle([g for w, g in gains if w == way]) for way in (DEALT, CHOSEN)}
        for rating in rated:
            level = middles[rating.trial.way] if rating.item[0] == "card" else NO_EFFECT
            rating.power = rating.gain and rating.gain.less(level)
        rated.sort(key=lambda rating: -rating.power.value if rating.power else math.inf)
        cards = [rating for rating in rated if rating.item[0] == "card"]
        moves = [rating for rating in rated if rating.item[0] != "card"]
        self._mark_clear(cards, risk_of("cards", LOOKS * self._versions))
        risk = risk_of("moves", 2 * LOOKS * self._versions)
        self._mark_clear(moves, risk)
        self._mark_never_worth_it(rated, risk)
        combos = [rating for rating in moves if rating.item[0] == "combo"]
        actions = [rating for rating in moves if rating.item[0] != "combo"]
        most = math.inf if is_by_score(self._game) else 1.0
        return Ranking(cards, combos, actions, self.stake, most)

    def open_trials(self, look: int) -> list[Trial]:
        """Those that most need more games."""
        ranking = self.ranking()
        found: list[Trial] = []
        for family in (ranking.cards, ranking.combos, ranking.actions):
            unsettled = [rating for rating in family if not self._is_settled(rating, family)]
            unsettled.sort(
                key=lambda r: -abs(r.power.value) - r.power.reach if r.power else -math.inf
            )
            most = max(_FEWEST_KEPT, math.ceil(len(family) * _NARROWING**look))
            found += (rating.trial for rating in unsettled[:most])
        doubted = [
            self._choosing(rating.trial.item)
            for rating in reversed(ranking.cards)
            if look and self._may_not_be_worth_it(rating)
        ]
        return found + doubted[: _FEWEST_KEPT // 2]

    def thoughts_in(self, trial: Trial, in_a_game: float) -> float:
        """For one deal. Until it is known, a trial is taken to play a whole game."""
        known = self.tally["thoughts", trial.way, trial.item]
        return trial.seats * (known.ratio if known.y else in_a_game * self.chance_of(trial))

    def chance_of(self, trial: Trial) -> float:
        """That it can be held for a seat of a deal."""
        counts = self.tally["count", trial.item, trials.OFFERS if trial.way else trials.DEALS]
        return 1.0 if trial.way == MADE else counts.x / max(1, counts.y)

    def _count(self, item: int, what: int) -> int:
        return self.tally["count", item, what].x

    def _effect(self, trial: Trial, figure: int) -> Effect | None:
        sums = self.tally["trial", trial.way, trial.item, figure]
        return Effect.of(sums, whole_win(self._game.players), self.stake)

    def _trial_of(self, item: Item) -> Trial | None:
        number = self._items.numbers[item]
        if item[0] == "combo":
            return Trial(MADE, number, 1, 0) if item in self._made else None
        choosing = self._choosing(number) if self._count(number, trials.OFFERS) else None
        if item[0] != "card":
            return choosing
        is_dealt = self._game.rules.faces[number].deck in self._dealt_decks
        if not self._count(number, trials.DEALS):
            # A token that the rules hand out is neither dealt nor taken, like the cards around it.
            is_given = self._count(number, trials.OWNS) == self._count(number, trials.OFFERS)
            return None if is_dealt and is_given else choosing
        dealing = self._for_enough_seats(Trial(DEALT, number, 1, 0))
        # The rules may fetch the card, wherever it lies.
        is_futile = self.tally["thoughts", DEALT, number].y and not self._effect(dealing, DENIED)
        return dealing if (is_dealt and not is_futile) or not choosing else choosing

    def _choosing(self, item: int) -> Trial:
        passed_over = 1 - self._count(item, trials.USES) / self._count(item, trials.OFFERS)
        return self._for_enough_seats(Trial(CHOSEN, item, 1, round(100 * passed_over)))

    def _for_enough_seats(self, trial: Trial) -> Trial:
        """About one trial in each deal, even of a rare card."""
        return evolve(trial, seats=min(self._game.players, round(1 / self.chance_of(trial))))

    def _mark_clear(self, family: list[Rating], risk: float) -> None:
        tried = [(rating, rating.power) for rating in family if rating.power]
        verdicts = which_are_clear([power for _, power in tried], risk, LEAST_GAIN * self.stake)
        for (rating, _), is_clear in zip(tried, verdicts, strict=True):
            rating.is_clear = is_clear

    def _mark_never_worth_it(self, rated: list[Rating], risk: float) -> None:
        """A player loses nothing by never using it, and clearly loses by using it."""
        for rating in rated:
            trial = evolve(rating.trial, way=CHOSEN)
            denied, both = self._effect(trial, DENIED), self._effect(trial, BOTH)
            if not denied or not both or not rating.power:
                continue
            # One of several that are as good as each other is not missed either, but it is used.
            is_shunned = (self.share_using(rating.item) or 0) < _HARDLY_EVER
            if denied.value + denied.reach < (self._small if is_shunned else 0):
                (is_clear,) = which_are_clear([both], risk / len(rated), LEAST_GAIN * self.stake)
                is_weak = rating.item[0] != "card" or (rating.is_clear and rating.power.value < 0)
                rating.is_never_worth_it = is_clear and both.value < 0 and is_weak

    @property
    def _small(self) -> float:
        return _SMALL_GAIN * self.stake

    def _may_not_be_worth_it(self, card: Rating) -> bool:
        """For a card whose power is that of being dealt it."""
        using = self.share_using(card.item)
        if card.trial.way != DEALT or using is None or not card.power or card.is_never_worth_it:
            return False
        if card.power.value >= 0 or not card.is_clear:
            return False
        denied = self._effect(evolve(card.trial, way=CHOSEN), BOTH)
        return not denied or (denied.value < denied.reach and denied.reach > _NARROW * self.stake)

    def _is_settled(self, rating: Rating, family: list[Rating]) -> bool:
        power = rating.power
        if not power or power.trials < FEWEST_GAMES:
            return False
        if power.reach <= _NARROW * self.stake:
            return True
        if rating.item[0] == "card" and _is_contending(power, [r.power for r in family if r.power]):
            return False
        if rating.is_clear:
            return power.reach <= abs(power.value) / 4
        return abs(power.value) + power.reach <= self._small


def _middle(powers: list[Effect]) -> Effect:
    """The median, which is as sure as the cards that are near it are sure and many."""
    known = [power for power in powers if power.trials >= FEWEST_GAMES]
    if len(known) < 2:
        return NO_EFFECT
    value = statistics.median(power.value for power in known)
    near = [power for power in known if abs(power.value - value) <= power.reach]
    variance = statistics.fmean(power.variance for power in near or known)
    return evolve(NO_EFFECT, value=value, variance=math.pi / 2 * variance / max(1, len(near)))


def _is_contending(power: Effect, in_order: list[Effect]) -> bool:
    """Whether it is still open that this is the strongest, or the weakest."""
    return len(in_order) > 1 and any(
        abs(power.value - rival.value) < power.reach + rival.reach
        for end, runner_up in (in_order[:2], in_order[:-3:-1])
        for rival in [runner_up if power is end else end]
    )
