"""Which figures differ between a game and its variants, played on the same seeds."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.lab import estimates, findings
from rulesrun.lab.changes import rule_changes
from rulesrun.lab.estimates import FEWEST_GAMES, Products
from rulesrun.lab.figures import OVERALL, Key
from rulesrun.lab.study import Study
from rulesrun.lab.summary import FORMAT, describe_item, is_share, mark_clear, summarise
from rulesrun.lab.wording import Data, counted, figure, item_name, ordinal, parts
from rulesrun.wording.words import player_name

_FIGURES_TOLD = 5
_ITEMS_TOLD = 3
# Each figure's name in the tally, its name in a report, and its wording.
_ITEM_FIGURES = (
    ("times", "times", "times a game"),
    ("players", "players", "share of players"),
    ("with", "wins_with", "wins with it"),
)


def compare_versions(study: Study) -> Data:
    reports = [summarise(study, index) for index in range(len(study.versions))]
    comparisons: list[Data] = []
    overall: list[tuple[Data, float]] = []
    of_items: list[tuple[Data, float]] = []
    for index in range(1, len(reports)):
        rows = [_moved(study, index, *pair) for pair in _overall(reports[0], reports[index])]
        items = [_moved(study, index, *pair) for pair in _items(reports[0], reports[index])]
        overall += rows
        of_items += items
        comparisons.append(
            {
                "base": reports[0]["label"],
                "variant": reports[index]["label"],
                "rule_changes": rule_changes(study.versions[0].game, study.versions[index].game),
                "figures": [row for row, _ in rows],
                "items": [row for row, _ in items],
                "new_items": _only_in(reports[index], reports[0]),
            }
        )
    # All the variants are judged together: each one more is one more chance of a fluke.
    mark_clear(overall)
    mark_clear(of_items)
    for comparison, report in zip(comparisons, reports[1:], strict=True):
        found = _findings(comparison, reports[0], report)
        comparison["findings"] = [{"kind": kind, "text": text} for kind, text in found]
    return {
        "format": FORMAT,
        "games": reports[0]["games"],
        "games_asked": study.games,
        "seed": study.seed,
        "interruption": study.interruption or None,
        "confidence": estimates.CONFIDENCE,
        "comparisons": comparisons,
        "versions": reports,
    }


def _overall(base: Data, variant: Data) -> Iterator[tuple[Key, Data]]:
    def row(key: Key, label: str, before: object, after: object) -> Iterator[tuple[Key, Data]]:
        if before and after:
            name = "_".join(map(str, key))
            yield key, {"name": name, "label": label, "base": before, "variant": after}

    if base["players"] == variant["players"]:
        for seat, (one, other) in enumerate(zip(base["by_seat"], variant["by_seat"], strict=True)):
            yield from row(
                ("seat", seat), f"Wins of {player_name(seat)}", one["wins"], other["wins"]
            )
        is_repeat = base["order_is_seating"] and variant["order_is_seating"]
        orders = [] if is_repeat else zip(base["by_order"], variant["by_order"], strict=False)
        for place, (one, other) in enumerate(orders):
            label = f"Wins of the {ordinal(place)} player"
            yield from row(("order", place), label, one["wins"], other["wins"])
    for name, about in OVERALL.items():
        yield from row((name,), about.label, base["figures"][name], variant["figures"][name])


def _key(item: Data) -> tuple[str, str, str]:
    return item["kind"], item["name"], item.get("zone") or item.get("table") or ""


def _items(base: Data, variant: Data) -> Iterator[tuple[Key, Data]]:
    before = {_key(item): item for item in base["items"]}
    for item in variant["items"]:
        old = before.get(_key(item))
        for name, field, words in _ITEM_FIGURES:
            # A share of wins means something else at a table of another size.
            is_comparable = name != "with" or base["players"] == variant["players"]
            if old and old[field] and item[field] and is_comparable:
                kind = "card" if item["kind"] == "place" else item["kind"]
                label = f"{kind.capitalize()} {item_name(item)}: {words}"
                row = {"item": describe_item(_key(item)), "name": field, "label": label}
                yield (name, *_key(item)), row | {"base": old[field], "variant": item[field]}


def _only_in(report: Data, other: Data) -> list[Data]:
    known = {_key(item) for item in other["items"]}
    declared = {item["name"] for item in other["items"] if item["kind"] == "card"}
    zones = {item["zone"] for item in other["items"] if item["kind"] == "place"}
    return [
        item
        for item in report["items"]
        if _key(item) not in known
        and (item["kind"] != "place" or item["name"] not in declared or item["zone"] not in zones)
    ]


def _moved(study: Study, index: int, key: Key, row: Data) -> tuple[Data, float]:
    base, variant = study.tallies[0], study.tallies[index]
    both = variant.with_base.get(key, Products())
    change, p_value = estimates.difference(base[key], variant[key], both, is_share(key))
    return row | {"change": change, "is_share": is_share(key), "is_clear": False}, p_value


def sureness(row: Data) -> tuple[bool, float]:
    """How far the change's interval stays from zero, against the size of the figure.

    Counts of items come last, since they all move together when a game's length does.
    """
    change = row["change"]
    size = 1 if row["is_share"] else max(abs(row["base"]["value"]), abs(row["variant"]["value"]))
    margin: float = min(abs(change["low"]), abs(change["high"])) / (size or 1)
    return row["name"] != "times", margin


def _findings(comparison: Data, base: Data, variant: Data) -> Iterator[tuple[str, str]]:
    for report in (base, variant):
        for kind, text in findings.trouble(report):
            yield kind, f"{report['label']}: {text}"
    if min(base["finished"], variant["finished"]) < FEWEST_GAMES:
        yield "too_few", f"It takes at least {FEWEST_GAMES} finished games to find anything."
        return
    moved = [
        sorted((row for row in comparison[part] if row["is_clear"]), key=sureness, reverse=True)
        for part in ("figures", "items")
    ]
    if not moved[0]:
        games = counted(variant["games"], "game")
        yield "no_change", f"In {games}, no overall figure moved more than luck can explain."
    # How often a card comes up, or where it goes, mostly just follows its count.
    telling = [r for r in moved[1] if r["name"] != "times" and r["item"]["kind"] != "place"]
    for row in moved[0][:_FIGURES_TOLD] + telling[:_ITEMS_TOLD]:
        before, after = (parts(row[side], row["is_share"])[0] for side in ("base", "variant"))
        way = "up" if row["change"]["value"] > 0 else "down"
        change = figure(row["change"], row["is_share"], is_change=True)
        yield "moved", f"{row['label']}: {way} from {before} to {after}, a change of {change}."
    new = [item for item in comparison["new_items"] if item["kind"] != "place"]
    for item in new[:_ITEMS_TOLD]:
        text = f"The new {item['kind']} `{item_name(item)}` comes up"
        if wins := item["wins_with"]:
            players = figure(item["players"], True)
            yield "new", f"{text} for {players} of players, who win {figure(wins, True)}."
        else:
            yield "new", f"{text} in {figure(item['games'], True)} of games."
