"""What a variant made better, what it made worse, and what it left alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from rulesrun.lab import estimates, seats
from rulesrun.lab.changes import rule_changes
from rulesrun.lab.estimates import Estimate, Products
from rulesrun.lab.figures import OVERALL, Key
from rulesrun.lab.study import Study
from rulesrun.lab.summary import describe_item, is_share
from rulesrun.lab.verdict.evidence import NO_EFFECT, Effect, risk_of
from rulesrun.lab.verdict.power import LEAST_GAIN, Ranking, Rating
from rulesrun.lab.wording import Data, item_name, parts, percent

BETTER, WORSE, DIFFERENT, SAME, UNSURE = "better", "worse", "different", "same", "too_few_games"
# For each figure: whether more is better (1), worse (-1) or a matter of taste, and its weight.
_FIGURES = {
    "unfinished": (-1, 2.0),
    "comebacks": (1, 0.7),
    "ties": (-1, 0.7),
    "idle_turns": (-1, 0.5),
    "no_winner": (0, 1.0),
    "decisions": (0, 0.4),
    "choices": (0, 0.2),
    "winning_score": (0, 0.1),
    "winning_margin": (0, 0.1),
}
_SEATS_WEIGHT, _CARDS_WEIGHT, _SKILL_WEIGHT, _MOVES_WEIGHT = 3.0, 1.5, 0.7, 0.5
# A share that can't have moved this far, or an average by this part of itself, has not moved.
_STILL, _STILL_PART = 0.05, 0.1


@frozen
class _Change:
    topic: str
    label: str
    # As the report words them.
    before: str
    after: str
    change: Estimate | None
    p_value: float
    # What it is if luck can't explain it, and how much that matters.
    judgement: str
    weight: float
    # What the change is measured against: 1 for a share.
    scale: float = 1.0
    still: float = _STILL

    def judged(self, is_clear: bool) -> Data:
        change = self.change or Estimate(value=self.scale, low=None, high=None, games=0)
        size = abs(change["value"]) / self.scale
        if is_clear and size >= LEAST_GAIN:
            verdict = self.judgement
        elif change["low"] is None or change["high"] is None:
            verdict = UNSURE
        else:
            reach = max(-change["low"], change["high"]) / self.scale
            verdict = SAME if reach <= self.still else UNSURE
        return {
            "topic": self.topic,
            "label": self.label,
            "verdict": verdict,
            "text": f"{self.label}: from {self.before} to {self.after}.",
            "change": self.change,
            "importance": round(self.weight * min(size, 1), 4),
        }


def add_changes(study: Study, reports: Sequence[Data], rankings: Sequence[Ranking]) -> None:
    """Gives each report but the first its `changes`, the most important first."""
    base = reports[0]
    for number, variant in enumerate(reports[1:], 1):
        found = [
            *_of_seats(study, number, base, variant),
            *_of_figures(study, number, base, variant),
            *_of_skill(base, variant),
        ]
        if base["power_unit"] == variant["power_unit"]:
            found += _of_powers(rankings[0], rankings[number], base["power_unit"] == "wins")
        risk = risk_of("changes", len(reports) - 1)
        clear = estimates.beyond_noise([change.p_value for change in found], risk)
        rows = [change.judged(is_clear) for change, is_clear in zip(found, clear, strict=True)]
        rows += _of_strategies(base, variant)
        variant["changes"] = sorted(rows, key=lambda row: -row["importance"])
        variant["rule_changes"] = rule_changes(study.versions[0].game, study.versions[number].game)


def _paired(study: Study, number: int, key: Key) -> tuple[Estimate | None, float]:
    base, variant = study.tallies[0], study.tallies[number]
    both = variant.with_base.get(key, Products())
    return estimates.difference(base[key], variant[key], both, is_share(key))


def _of_seats(study: Study, number: int, base: Data, variant: Data) -> Iterator[_Change]:
    """Every place is tested, since the one that is furthest out is so partly by luck."""
    before, after = ({place.key: place for place in seats.places(r)} for r in (base, variant))
    keys = [key for key in before if key in after]
    if not keys or base["teams"] != variant["teams"] or len(base["teams"]) == 1:
        return
    was, now = (seats.furthest_out(places.values()) for places in (before, after))
    is_better = abs(now.edge) < abs(was.edge)
    key = seats.furthest_out((before if is_better else after)[key] for key in keys).key
    change, p_value = _paired(study, number, key)
    is_level = abs(abs(now.edge) - abs(was.edge)) < abs(after[key].edge - before[key].edge) / 3
    yield _Change(
        "seats",
        f"Wins of {after[key].name}",
        parts(before[key].wins, True)[0],
        f"{parts(after[key].wins, True)[0]} (fair is {percent(after[key].fair_share)})",
        change,
        min(1.0, p_value * len(keys)),
        DIFFERENT if is_level else BETTER if is_better else WORSE,
        _SEATS_WEIGHT,
    )


def _of_figures(study: Study, number: int, base: Data, variant: Data) -> Iterator[_Change]:
    for name, (sign, weight) in _FIGURES.items():
        before, after, about = base["figures"][name], variant["figures"][name], OVERALL[name]
        if not before or not after or not (before["value"] or after["value"]):
            continue
        change, p_value = _paired(study, number, (name,))
        gain = sign * (after["value"] - before["value"])
        yield _Change(
            name,
            about.label,
            parts(before, about.is_share)[0],
            parts(after, about.is_share)[0],
            change,
            p_value,
            BETTER if gain > 0 else WORSE if gain else DIFFERENT,
            weight,
            1 if about.is_share else max(abs(before["value"]), abs(after["value"])),
            _STILL if about.is_share else _STILL_PART,
        )


def _of_skill(base: Data, variant: Data) -> Iterator[_Change]:
    before, after = (report["skill"] and report["skill"]["widest"] for report in (base, variant))
    if before and after and before["fair_share"] == after["fair_share"]:
        change = Effect.of_share(after["wins"]).less(Effect.of_share(before["wins"]))
        yield _Change(
            "skill",
            f"Skill, as the wins of {after['bot']} against {after['against']} bots",
            parts(before["wins"], True)[0],
            parts(after["wins"], True)[0],
            change.estimate(1),
            change.p_value,
            BETTER if change.value > 0 else WORSE,
            _SKILL_WEIGHT,
        )


def _of_powers(base: Ranking, variant: Ranking, is_share: bool) -> Iterator[_Change]:
    """A card is the better for being nearer to a middling one."""

    def by_item(ranking: Ranking) -> dict[tuple[str, str, str], Rating]:
        return {r.item: r for r in (*ranking.cards, *ranking.combos, *ranking.actions) if r.power}

    def told(rating: Rating | None) -> str:
        power = rating and rating.power
        return parts(power.estimate(base.most), is_share, True)[0] if power else "absent"

    olds, news = by_item(base), by_item(variant)
    for item in olds | news:
        old, new = olds.get(item), news.get(item)
        was, now = (rating.power if rating else None for rating in (old, new))
        if old and new and old.trial.way != new.trial.way:
            continue
        change = (now or NO_EFFECT).less(was or NO_EFFECT)
        # One that only one version has is news if it was found to be out of line there.
        if not (was and now) and not any(rating and rating.is_clear for rating in (old, new)):
            continue
        nearer = (abs(was.value) if was else 0) - (abs(now.value) if now else 0)
        is_level = item[0] != "card" or abs(nearer) < abs(change.value) / 3
        yield _Change(
            item[0],
            f"Power of the {item[0]} {item_name(describe_item(item))}",
            told(old),
            told(new),
            change.estimate(base.most),
            change.p_value if was and now else 0.0,
            DIFFERENT if is_level else BETTER if nearer > 0 else WORSE,
            _CARDS_WEIGHT if item[0] == "card" else _MOVES_WEIGHT,
            base.stake,
        )


def _of_strategies(base: Data, variant: Data) -> Iterator[Data]:
    if not base["strategies"] or not variant["strategies"]:
        return
    before, after = base["strategies"]["dominant"], variant["strategies"]["dominant"]
    if before == after:
        return
    yield {
        "topic": "strategies",
        "label": "The dominant strategy",
        "verdict": DIFFERENT if before and after else WORSE if after else BETTER,
        "text": f"The dominant strategy: from {before or 'none'} to {after or 'none'}.",
        "change": None,
        "importance": _SEATS_WEIGHT / 10,
    }
