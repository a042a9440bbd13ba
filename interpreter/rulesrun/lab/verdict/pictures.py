"""A verdict's charts. All are narrow, to be read on a phone."""

from __future__ import annotations

from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from rulesrun.lab import seats
from rulesrun.lab.charts import CLEAR, GUIDE, HALF, PLAIN, Chart, intervals, shortened, svg_of
from rulesrun.lab.wording import Data, item_name

_MOST_ROWS, _MOST_NAMED = 40, 4


def of_seats(data: Data) -> list[Chart]:
    places = [] if data["fairness"] == seats.COOPERATIVE else list(seats.places(data))
    charts = []
    for share in dict.fromkeys(place.fair_share for place in places):
        rows = [(p.name, p.wins, p.is_clear) for p in places if p.fair_share == share]
        charts += intervals("seats", "Wins", rows, share, "fair")
    return charts


def of_powers(data: Data, key: str) -> list[Chart]:
    found, title = data[key], f"Power of {key}, in {_unit(data)}"
    if len(found) > _MOST_ROWS:
        found = found[: _MOST_ROWS // 2] + found[-_MOST_ROWS // 2 :]
        title += f" (the {_MOST_ROWS // 2} strongest and weakest)"
    rows = [(item_name(row), row["power"], row["is_clear"]) for row in found]
    return intervals(key, title, rows, 0, "no effect", ticks=_ticks(data))


def of_costs(data: Data) -> list[Chart]:
    cards = [card for card in data["cards"] if card["usual_power"] is not None]
    if not cards:
        return []
    ends = [pick(cards, key=lambda card: card["cost"]) for pick in (min, max)]
    clear = sorted((c for c in cards if c["is_clear"]), key=lambda c: -abs(c["power"]["value"]))

    def draw(axes: Axes) -> None:
        line = [c["cost"] for c in ends], [c["usual_power"] for c in ends]
        axes.plot(*line, color=GUIDE, linestyle="--", linewidth=1)
        for card in cards:
            style = ("D", CLEAR) if card["is_clear"] else ("o", PLAIN)
            axes.plot(card["cost"], card["power"]["value"], style[0], color=style[1])
        for card in clear[:_MOST_NAMED]:
            is_left = 2 * card["cost"] <= sum(line[0])
            axes.annotate(
                shortened(card["name"], False), (card["cost"], card["power"]["value"]),
                (7 if is_left else -7, 0), textcoords="offset points",
                ha="left" if is_left else "right", va="center",
            )  # fmt: skip
        axes.set(xlabel=shortened(data["cost_column"]), ylabel=f"power, in {_unit(data)}")
        axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=True))
        axes.yaxis.set_major_formatter(_ticks(data))
        axes.grid(axis="y")

    title = "Power against cost: cards above the line are bargains"
    return [Chart("costs", title, svg_of((HALF, 3.8), draw))]


def of_duels(data: Data) -> list[Chart]:
    charts = []
    for key, part, title in (("skill", "ladder", "bot"), ("strategies", "duels", "strategy")):
        found = [row for row in (data[key][part] if data[key] else []) if row["fair_share"]]
        rows = [(f"{r['bot']} v {r['against']}", r["wins"], r["is_clear"]) for r in found]
        if found:
            title = f"Wins of one {title} against another"
            charts += intervals(key, title, rows, found[0]["fair_share"], "fair")
    return charts


def _unit(data: Data) -> str:
    return "percentage points" if data["power_unit"] == "wins" else "points of score"


def _ticks(data: Data) -> Callable[[float, object], str]:
    scale = 100 if data["power_unit"] == "wins" else 1
    return lambda value, _: f"{shown:+g}" if (shown := round(scale * value, 4)) else "0"
