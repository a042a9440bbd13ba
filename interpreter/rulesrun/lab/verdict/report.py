"""Turns an inquiry into the verdict's data, which is also what `--json` prints."""

from __future__ import annotations

from rulesrun.engine.lab.trials import CHOSEN, DEALT, MADE
from rulesrun.lab import seats
from rulesrun.lab.summary import FORMAT, describe_failure, describe_item, summarise
from rulesrun.lab.trials import is_by_score
from rulesrun.lab.verdict import costs, duels, pace, sentences, variants
from rulesrun.lab.verdict.evidence import risk_of
from rulesrun.lab.verdict.inquiry import Case, Inquiry
from rulesrun.lab.verdict.power import Ranking, Rating
from rulesrun.lab.wording import Data

# What a verdict has in common with the report of `simulate`.
_AS_IN_SIMULATE = (
    *("game", "label", "file", "players", "options", "seats", "seed", "confidence", "unsafe"),
    *("games", "finished", "unfinished", "failed", "failures", "interruption", "good_score"),
    *("teams", "win_share", "fair_share", "by_seat", "by_order", "by_team", "order_is_seating"),
    *("figures", "histograms"),
)
_WAYS = {DEALT: "dealt", CHOSEN: "chosen", MADE: "made"}
_NO_RANKING = Ranking([], [], [])


def verdict_of(inquiry: Inquiry) -> Data:
    rankings = [case.powers.ranking() for case in inquiry.cases]
    base, *others = (
        _of_version(inquiry, number, rankings[number] if rankings else _NO_RANKING)
        for number in range(len(inquiry.versions))
    )
    if rankings:
        variants.add_changes(inquiry.study, [base, *others], rankings)
    head = {"format": FORMAT, "effort": inquiry.effort, "deals": inquiry.deals}
    return head | base | {"variants": others if rankings else []}


def _of_version(inquiry: Inquiry, number: int, ranking: Ranking) -> Data:
    summary, version = summarise(inquiry.study, number), inquiry.versions[number]
    data = {key: summary[key] for key in _AS_IN_SIMULATE}
    data["interruption"] = inquiry.interruption or None
    data["fairness"] = seats.verdict(data)
    data["minutes"] = pace.minutes(inquiry.study.tallies[number], inquiry.pace)
    data |= {"cards": [], "combos": [], "actions": [], "untried": [], "cost_column": None}
    data |= {"power_unit": "wins", "skill": None, "strategies": None}
    if inquiry.cases:
        case = inquiry.cases[number]
        _add_powers(data, case, ranking)
        _add_costs(data, case, inquiry.cost)
        _add_duels(data, case, inquiry)
        for tally in (*case.ladder.values(), *case.strategies.values()):
            data["failures"] += (describe_failure(version, each) for each in tally.failures[:1])
    data["findings"] = sentences.of_version(data)
    return data


def _add_powers(data: Data, case: Case, ranking: Ranking) -> None:
    if is_by_score(case.version.game):
        data["power_unit"] = "points"

    def row(rating: Rating) -> Data:
        assert rating.power and rating.gain
        return describe_item(rating.item) | {
            "power": rating.power.estimate(ranking.most),
            "gain": rating.gain.estimate(ranking.most),
            "is_clear": rating.is_clear,
            "is_never_worth_it": rating.is_never_worth_it,
            "way": _WAYS[rating.trial.way],
            "used": case.powers.share_using(rating.item),
        }

    tried = set()
    for key in ("cards", "combos", "actions"):
        ratings = [rating for rating in getattr(ranking, key) if rating.power]
        data[key] = [*map(row, ratings)]
        tried |= {rating.item for rating in ratings}
    data["untried"] = [describe_item(item) for item in case.powers.rated if item not in tried]


def _add_costs(data: Data, case: Case, title: str | None) -> None:
    game = case.version.game
    column = costs.cost_column(game, title)
    names = (face.name for face in game.rules.faces)
    cost_of = dict(zip(names, column.values, strict=True)) if column else {}
    priced = [card for card in data["cards"] if cost_of.get(card["name"]) is not None]
    line = costs.trend([(cost_of[card["name"]] or 0, card["power"]["value"]) for card in priced])
    for card in data["cards"]:
        cost = card["cost"] = cost_of.get(card["name"])
        usual = line[0] * cost + line[1] if line and cost is not None else None
        card["usual_power"] = usual and round(usual, 6)
    data["cost_column"] = column.name if column and priced else None


def _add_duels(data: Data, case: Case, inquiry: Inquiry) -> None:
    game, versions = case.version.game, len(inquiry.versions)
    if ladder := duels.rows(game, case.ladder, risk_of("skill", versions)):
        widest = duels.widest(ladder, duels.rungs(inquiry.bot))
        verdict = duels.skill_verdict(widest) if widest else None
        data["skill"] = {"verdict": verdict, "widest": widest, "ladder": ladder}
    if met := duels.rows(game, case.strategies, risk_of("strategies", versions)):
        names = list(game.strategies)
        dominant = duels.dominant(met, names) if len(data["teams"]) > 1 else None
        data["strategies"] = {"names": names, "dominant": dominant, "duels": met}
