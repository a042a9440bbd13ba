"""Numbers and names in a designer's words."""

from __future__ import annotations

from typing import Any

from rulesrun.lab.estimates import Estimate
from rulesrun.wording.words import listing, player_name

Data = dict[str, Any]
NOTHING = "-"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def ordinal(index: int) -> str:
    return _ORDINALS[index] if index < len(_ORDINALS) else f"{index + 1}th"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(value: float) -> str:
    return f"{100 * value:.1f}".removesuffix(".0") + "%"


def parts(estimate: Estimate, is_share: bool, is_change: bool = False) -> tuple[str, str]:
    """The value and its interval, with no more digits than the interval can bear."""
    scale = 100 if is_share else 1
    value, low, high = estimate["value"] * scale, estimate["low"], estimate["high"]
    width = 0.0 if low is None or high is None else (high - low) * scale
    digits = 0 if width >= 4 else 1 if width >= 0.4 else 2 if width >= 0.04 or not width else 3
    digits = min(digits, 1) if is_share and width >= 0.1 else digits
    # Rounding must not turn "seldom" into "never", nor "nearly always" into "always".
    while is_share and digits < 3 and 0 < value < 100 and round(value, digits) in (0, 100):
        digits += 1

    def number(amount: float) -> str:
        text = f"{round(amount, digits) + 0.0:{'+' if is_change else ''},.{digits}f}"
        return text if width or "." not in text else text.rstrip("0").rstrip(".")

    unit = "" if not is_share else " pts" if is_change else "%"
    if low is None or high is None:
        return number(value) + unit, "one game"
    interval = f"{number(low * scale)} to {number(high * scale)}" if width else "never varied"
    return number(value) + unit, interval


def figure(estimate: Estimate | None, is_share: bool = False, is_change: bool = False) -> str:
    return "{} ({})".format(*parts(estimate, is_share, is_change)) if estimate else NOTHING


def option_value(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def settings(data: Data) -> str:
    options = (f"{name} = {option_value(value)}" for name, value in data["options"].items())
    return ", ".join([counted(data["players"], "player"), *options])


def bots(seats: list[str]) -> str:
    return f"{seats[0]} bots" if len(set(seats)) == 1 else f"the bots {', '.join(seats)}"


def side_name(seats: list[int]) -> str:
    return listing([player_name(seat) for seat in seats])


def item_name(item: Data) -> str:
    if item["kind"] == "place":
        return f"{item['name']} to {item['zone']}"
    return f"{item['name']} ({item['table']})" if item.get("table") else str(item["name"])


def item_phrase(item: Data) -> str:
    """The words that follow "Players who"."""
    name = item_name(item)
    return {
        "card": f"get the card {name}",
        "place": f"get {item['name']} into `{item.get('zone')}`",
        "combo": f"make the combo {name}",
        "rule": f"set off `{name}`",
    }.get(item["kind"], f"use {name}")
