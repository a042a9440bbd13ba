"""Holds trials of restricted play on some deals, and sums what they show."""

from __future__ import annotations

from collections.abc import Sequence

from rulesrun.api.game import Game
from rulesrun.bots.compiling import fast
from rulesrun.bots.objective import objective_of
from rulesrun.bots.scheduling import schedule_of
from rulesrun.engine.lab.trials import COUNTS, FIGURES, Plan, Trial, hold_trials
from rulesrun.lab.estimates import Sums
from rulesrun.lab.figures import whole_win
from rulesrun.lab.items import items_of
from rulesrun.lab.tally import Tally


def is_by_score(game: Game) -> bool:
    """Players with a common cause may hardly ever win, so their score tells more."""
    objective = objective_of(game)
    return objective.is_cooperative and objective.direction != 0


def tally_trials(
    game: Game, seeds: Sequence[int], seats: Sequence[str], trials: Sequence[Trial]
) -> Tally:
    plan = Plan(list(trials), items_of(game).catalogue, whole_win(game.players), is_by_score(game))
    schedule = schedule_of(game, seeds, [seats], objective_of(game))
    results = fast(game, hold_trials)(game.build.program, schedule, plan, game.build.reached)
    deals = len(seeds)
    tally = Tally(deals)
    tally.sums["free_thoughts",] = Sums(deals, results.free_thoughts, deals)
    tally.sums["steps",] = Sums(deals, results.steps, results.decisions)
    for place, count in enumerate(results.counts):
        tally.sums["count", *divmod(place, COUNTS)] = Sums(deals, count, deals * game.players)
    for index, trial in enumerate(trials):
        thoughts = Sums(deals, results.thoughts[index], deals * trial.seats)
        tally.sums["thoughts", trial.way, trial.item] = thoughts
        for figure, column in enumerate(range(index * FIGURES, (index + 1) * FIGURES)):
            columns = results.xs[column], results.ys[column]
            tally.sums["trial", trial.way, trial.item, figure] = Sums.of(columns)
    return tally
