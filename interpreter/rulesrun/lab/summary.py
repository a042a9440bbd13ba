"""Turns a tally into the report's data, which is also what `--json` prints."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rulesrun.bots.objective import objective_of
from rulesrun.lab import estimates, findings, teams
from rulesrun.lab.estimates import Estimate, Sums
from rulesrun.lab.figures import OVERALL, Key, whole_win
from rulesrun.lab.items import Item, items_of
from rulesrun.lab.playing import Failure
from rulesrun.lab.study import Study, Version
from rulesrun.lab.tally import Tally
from rulesrun.lab.wording import Data, option_value
from rulesrun.shell import command_line

FORMAT = 1
ITEM_KINDS = ("card", "combo", "action", "reaction", "event", "rule", "place")
_WINS = ("seat", "order", "with", "without", "skill")
_SIGNED = ("winning_score", "winning_margin")
_EXTREMES = {
    "longest": ("Longest game", "decision"),
    "shortest": ("Shortest game", "decision"),
    "widest_gap": ("Widest gap in scores", "point"),
    "biggest_comeback": ("Biggest comeback", "point"),
    "most_lead_changes": ("Most lead changes", "change"),
    "unfinished": ("An unfinished game", "decision"),
}


def summarise(study: Study, index: int = 0) -> Data:
    version, tally = study.versions[index], study.tallies[index]
    game, objective = version.game, objective_of(version.game)
    seats = range(game.players)
    has_turns = bool(tally["turns",].x)
    data: Data = {
        "format": FORMAT,
        "game": game.title,
        "label": version.label,
        "file": version.file,
        "players": game.players,
        "options": game.options,
        "seats": list(version.seats),
        "seed": study.seed,
        "games": tally.games,
        "games_asked": study.games,
        "finished": tally.games - tally.unfinished - tally.failed,
        "unfinished": tally.unfinished,
        "failed": tally.failed,
        "interruption": study.interruption or None,
        "unsafe": game.why_unsafe or None,
        "confidence": estimates.CONFIDENCE,
        "good_score": {1: "high", -1: "low", 0: None}[objective.direction],
        "teams": [list(team) for team in objective.teams],
        "win_share": [tally["seat", s].x / max(1, tally["seat", s].y) for s in seats],
        "fair_share": sum(tally["seat", s].x for s in seats)
        / max(1, tally["seat", 0].y)
        / len(seats),
        "figures": {name: estimate_of(tally, (name,), game.players) for name in OVERALL},
        "histograms": {
            name: [[value, count] for value, count in sorted(counts.items())]
            for name, counts in sorted(tally.histograms.items())
        },
        "extremes": _extremes(version, tally),
        "failures": [
            describe_failure(version, f) for f in (*tally.failures, *study.skill.failures)
        ],
    }
    if not has_turns:
        data["figures"]["turns"] = None
    if not tally["comebacks",].y and not tally["lead_changes",].x:
        # The score says nothing until late, so there is no lead to follow.
        data["figures"]["lead_changes"] = None
    _add_fairness(data, study, tally)
    data["items"] = _items(version, tally)
    data["findings"] = findings.of_simulation(data)
    return data


def is_share(key: Key) -> bool:
    name = str(key[0])
    return OVERALL[name].is_share if name in OVERALL else name not in ("score", "times")


def estimate_of(tally: Tally, key: Key, players: int) -> Estimate | None:
    if is_share(key):
        return estimates.share(tally[key], whole_win(players) if key[0] in _WINS else 1)
    return estimates.mean(tally[key], -math.inf if key[0] in _SIGNED else 0)


def replay_command(version: Version, seed: int, seats: Sequence[str]) -> str:
    game = version.game
    words = [version.file, "--players", str(game.players)]
    for name, value in game.options.items():
        if value is not None:
            words += ["--set", f"{name}={option_value(value)}"]
    command = command_line(*words, f"--seed={seed}", "--seats", ",".join(seats))
    return f"{command}, after setting {version.label} in the table" if version.edits else command


def ordered_items(version: Version, tally: Tally) -> list[Item]:
    """In the order of the rules file, however the games fell."""
    declared = items_of(version.game).declared
    tally.include(declared)
    rules = version.game.rules
    faces = {face.name: number for number, face in enumerate(rules.faces)}
    zones = {zone.name: number for number, zone in enumerate(rules.zones)}
    places = [item for item in tally.items if item[0] == "place" and tally["times", *item].x]
    places.sort(key=lambda item: (zones[item[2]], faces[item[1]]))
    return sorted(declared + places, key=lambda item: ITEM_KINDS.index(item[0]))


def describe_item(item: Item) -> Data:
    kind, name, where = item
    extras: dict[str, Data] = {"place": {"zone": where}, "combo": {"table": where or None}}
    return {"kind": kind, "name": name, **extras.get(kind, {})}


def _add_fairness(data: Data, study: Study, tally: Tally) -> None:
    players = data["players"]
    whole = whole_win(players)
    # With different bots, a seat's wins say more about its bot than about the seat.
    is_level = len(set(data["seats"])) == 1 and len(data["teams"]) > 1
    tested: list[tuple[Data, float]] = []
    for name in ("seat", "order"):
        sums = [tally[name, place] for place in range(players)]
        fair = sum(each.x for each in sums) / max(1, sums[0].y) / players
        is_repeat = name == "order" and sums == [tally["seat", s] for s in range(players)]
        rows: list[Data] = [
            {name: place, "wins": estimates.share(each, whole), "is_clear": False}
            for place, each in enumerate(sums)
        ]
        data[f"by_{name}"] = rows if name == "seat" or sums[0].y else []
        if name == "order":
            data["order_is_seating"] = is_repeat
        if is_level and not is_repeat and sums[0].y:
            p_values = (estimates.share_p_value(each, fair, whole) for each in sums)
            tested += zip(rows, p_values, strict=True)
    for seat, row in enumerate(data["by_seat"]):
        row["bot"] = data["seats"][seat]
        row["score"] = estimates.mean(tally["score", seat])
    sides = teams.partnerships(tally, data["teams"])
    data["by_team"] = [
        {
            "seats": side,
            "wins": estimates.share(teams.wins_of(tally, side), whole),
            "fair_share": data["fair_share"] * len(side),
            "splits": teams.splits_of(tally, side),
            "is_clear": False,
        }
        for side in (sides if 1 < len(sides) < players else [])
    ]
    for row in data["by_team"] * is_level:
        won = teams.wins_of(tally, row["seats"])
        tested.append((row, estimates.share_p_value(won, row["fair_share"], whole)))
    data["skill"] = None
    if wins := estimates.share(study.skill["skill",], whole):
        fair = 1 / len(data["teams"])
        data["skill"] = {"bot": study.skill_bot, "against": "random", "wins": wins}
        data["skill"] |= {"fair_share": fair if fair < 1 else None, "is_clear": False}
        won = study.skill["skill",]
        p_value = min(estimates.share_p_value(won, fair, whole), estimates.sure_p_value(won, fair))
        tested.append((data["skill"], p_value))
    mark_clear(tested, study.risk)
    if data["order_is_seating"]:
        for seat, order in zip(data["by_seat"], data["by_order"], strict=False):
            order["is_clear"] = seat["is_clear"]


def mark_clear(tested: Sequence[tuple[Data, float]], risk: float = estimates.RISK) -> None:
    verdicts = estimates.beyond_noise([p_value for _, p_value in tested], risk)
    for (row, _), is_clear in zip(tested, verdicts, strict=True):
        row["is_clear"] = is_clear


def _items(version: Version, tally: Tally) -> list[Data]:
    players = version.game.players
    rows, tested = [], []
    for item in ordered_items(version, tally):
        having, lacking = tally["with", *item], tally["without", *item]
        row = describe_item(item) | {
            # The rules may value one hand many times over, so a count would mean nothing.
            "times": None if item[0] == "combo" else estimate_of(tally, ("times", *item), players),
            "games": estimate_of(tally, ("games", *item), players),
            "players": estimate_of(tally, ("players", *item), players),
            "wins_with": estimate_of(tally, ("with", *item), players),
            "wins_without": estimate_of(tally, ("without", *item), players),
            "edge": None,
            "is_clear": False,
        }
        if tally["times", *item].x and not having.y:
            # It belongs to the table, not to any player.
            row["players"] = row["wins_without"] = None
        if having.y and lacking.y:
            row["edge"], p_value = estimates.difference(lacking, having, tally.items[item], True)
            tested.append((row, max(p_value, _rarer_side_p_value(having, lacking, players))))
        rows.append(row)
    mark_clear(tested)
    return rows


def _rarer_side_p_value(having: Sums, lacking: Sums, players: int) -> float:
    """A few players who all lost show no variance, which would fool the test of the difference."""
    overall = (having.x + lacking.x) / (having.y + lacking.y)
    rarer = min(having, lacking, key=lambda sums: sums.y)
    return estimates.share_p_value(rarer, overall, whole_win(players))


def _extremes(version: Version, tally: Tally) -> list[Data]:
    records = dict(tally.extremes)
    if "longest" in records and records["longest"][0] == -records["shortest"][0]:
        del records["longest"], records["shortest"]
    return [
        {
            "kind": kind,
            "label": label,
            "value": abs(records[kind][0]),
            "unit": unit,
            "seed": records[kind][1],
            "command": replay_command(version, records[kind][1], version.seats),
        }
        for kind, (label, unit) in _EXTREMES.items()
        if kind in records and records[kind][0]
    ]


def describe_failure(version: Version, failure: Failure) -> Data:
    return {
        "seed": failure.seed,
        "cause": failure.cause,
        "message": failure.message,
        "command": replay_command(version, failure.seed, failure.seats),
    }
