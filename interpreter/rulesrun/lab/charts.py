"""A report's charts, as SVG. Text stays text, so the reader's own fonts draw every script."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Callable, Sequence

import matplotlib
from attrs import frozen
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rulesrun.lab.estimates import FEWEST_GAMES, Estimate
from rulesrun.lab.tables import ITEM_TITLES, telling
from rulesrun.lab.wording import Data, item_name, ordinal
from rulesrun.syntax.diagnostics import printable
from rulesrun.wording.words import player_name

PLAIN, CLEAR, GUIDE = "#4a6f94", "#c8500a", "#666666"
_SERIES = (PLAIN, CLEAR, "#2d8a5f", "#8a4fa0", "#8a7a1e", "#222222")
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rulesrun",
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
}
_MOST_ROWS = 20
_MOST_BINS = 40
_LONGEST_LABEL, _LONGEST_NARROW_LABEL = 38, 24
HALF, _FULL = 4.8, 9.6

# A label, its estimate, and whether it is beyond noise.
Row = tuple[str, Estimate | None, bool]
# Each value, and how often it occurred.
Counts = Sequence[Sequence[int]]


@frozen
class Chart:
    name: str
    title: str
    svg: str
    is_wide: bool = False


def of_fairness(data: Data) -> list[Chart]:
    by_seat = [(player_name(r["seat"]), r["wins"], r["is_clear"]) for r in data["by_seat"]]
    by_order = [(ordinal(r["order"]), r["wins"], r["is_clear"]) for r in data["by_order"]]
    charts = intervals("seats", "Wins by seat", by_seat, data["fair_share"], "fair")
    if not data["order_is_seating"]:
        charts += intervals("order", "Wins by order of play", by_order, data["fair_share"], "fair")
    return charts


def of_spread(reports: Sequence[Data]) -> list[Chart]:
    charts = []
    for name, title, across, up in (
        ("decisions", "Game length", "decisions", "share of games"),
        ("scores", "Final scores", "score", "share of players"),
    ):
        series = [(r["label"], r["histograms"][name]) for r in reports if name in r["histograms"]]
        if len({value for _, counts in series for value, _ in counts}) > 1:
            charts.append(_histogram(name, title, series, across, up))
    return charts


def of_items(items: list[Data], kind: str) -> list[Chart]:
    """Leaves out what too few players had, or lacked, to say anything about."""
    rated = [
        item
        for item in items
        if item["kind"] == kind and item["edge"] and item["edge"]["games"] >= FEWEST_GAMES
    ]
    title = f"{ITEM_TITLES[kind]}: wins with each, less wins without, in percentage points"
    if len(rated) > _MOST_ROWS:
        title += f" (the {_MOST_ROWS} most telling)"
    shown = sorted(rated, key=telling, reverse=True)[:_MOST_ROWS]
    shown.sort(key=lambda item: -item["edge"]["value"])
    rows = [(item_name(item), item["edge"], item["is_clear"]) for item in shown]
    return intervals(kind, title, rows, 0, "no difference", is_wide=True)


def of_changes(comparison: Data) -> list[Chart]:
    """Shares change in percentage points, and averages in percent of the base, so two charts."""
    shares, averages = [], []
    for row in comparison["figures"]:
        change, base = row["change"], abs(row["base"]["value"])
        if row["is_share"]:
            shares.append((row["label"], change, row["is_clear"]))
        elif base and change["low"] is not None:
            relative = change | {end: change[end] / base for end in ("value", "low", "high")}
            averages.append((row["label"], relative, row["is_clear"]))
    return [
        *intervals("shares", "Change in shares, in percentage points", shares, 0, "", True),
        *intervals("averages", "Change in averages, against the base", averages, 0, "", True),
    ]


def intervals(
    name: str,
    title: str,
    rows: Sequence[Row],
    guide: float,
    caption: str,
    is_wide: bool = False,
    ticks: Callable[[float, object], str] | None = None,
) -> list[Chart]:
    known = [(label, estimate, is_clear) for label, estimate, is_clear in rows if estimate]
    if not known:
        return []

    def draw(axes: Axes) -> None:
        for place, (_, estimate, is_clear) in enumerate(known):
            colour = CLEAR if is_clear else PLAIN
            if estimate["low"] is not None and estimate["high"] is not None:
                axes.hlines(place, estimate["low"], estimate["high"], colour, linewidth=2.5)
            axes.plot(estimate["value"], place, "D" if is_clear else "o", color=colour)
        axes.axvline(guide, color=GUIDE, linestyle="--", linewidth=1)
        axes.text(
            guide, 1.01, caption, color=GUIDE, ha="center", va="bottom",
            transform=axes.get_xaxis_transform(),
        )  # fmt: skip
        axes.set_yticks(range(len(known)), [shortened(label, is_wide) for label, _, _ in known])
        axes.set_ylim(len(known) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        axes.xaxis.set_major_locator(MaxNLocator(7 if is_wide else 5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(ticks or _percent)
        axes.grid(axis="x")

    size = _FULL if is_wide else HALF, 0.8 + 0.28 * len(known)
    return [Chart(name, title, svg_of(size, draw), is_wide)]


def _histogram(
    name: str, title: str, series: Sequence[tuple[str, Counts]], across: str, up: str
) -> Chart:
    values = [value for _, counts in series for value, _ in counts]
    least, span = min(values), max(values) - min(values) + 1
    step = math.ceil(span / _MOST_BINS)
    edges = [least - 0.5 + step * index for index in range(math.ceil(span / step) + 1)]

    def draw(axes: Axes) -> None:
        drawn = []
        for number, (_, counts) in enumerate(series):
            heights, total = [0.0] * (len(edges) - 1), sum(count for _, count in counts)
            for value, count in counts:
                heights[(value - least) // step] += count / total
            colour = _SERIES[number % len(_SERIES)]
            drawn.append(axes.stairs(heights, edges, fill=len(series) == 1, color=colour, lw=1.8))
        if len(series) > 1:
            labels = [shortened(label) for label, _ in series]
            axes.legend(drawn, labels, frameon=False, loc="lower left", bbox_to_anchor=(0, 1))
        axes.set(xlabel=across, ylabel=up)
        axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=True))
        axes.yaxis.set_major_formatter(_percent)
        axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")

    legend = 0.22 * len(series) if len(series) > 1 else 0
    return Chart(name, title, svg_of((HALF, 2.6 + legend), draw))


def _percent(share: float, _: object) -> str:
    return f"{round(100 * share, 4) + 0.0:g}%"


def shortened(text: str, has_room: bool = True) -> str:
    text, most = printable(text), _LONGEST_LABEL if has_room else _LONGEST_NARROW_LABEL
    return text if len(text) <= most else text[: most - 1] + "…"


def svg_of(size: tuple[float, float], draw: Callable[[Axes], None]) -> str:
    with matplotlib.rc_context(), warnings.catch_warnings():
        # The user's own settings could change the page, or ask for LaTeX.
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)  # type: ignore[arg-type]
        # The reader's browser has glyphs that matplotlib's own font lacks.
        warnings.simplefilter("ignore", UserWarning)
        figure = Figure(figsize=size, layout="constrained")
        draw(figure.add_subplot())
        text = io.StringIO()
        blank = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(text, format="svg", metadata=blank)
    return text.getvalue()[text.getvalue().index("<svg") :]
