"""A report's tables as plain text cells, for the terminal and the page alike."""

from __future__ import annotations

from attrs import field, frozen

from rulesrun.lab import seats
from rulesrun.lab.comparison import sureness
from rulesrun.lab.figures import OVERALL
from rulesrun.lab.wording import (
    Data,
    bots,
    counted,
    figure,
    item_name,
    ordinal,
    settings,
    side_name,
)
from rulesrun.shell import command_line
from rulesrun.wording.words import player_name

MARK = "*"
KEY = (
    f"Brackets hold 95% confidence intervals. {MARK} marks what luck can't explain, allowing for "
    "the number of things compared."
)
CAUTION = "Going with winning is not causing it: winners may simply get more of a thing."
ITEM_TITLES = {
    "card": "Cards",
    "combo": "Combos",
    "action": "Actions",
    "reaction": "Reactions",
    "event": "Events",
    "rule": "Triggers",
    "place": "Cards, by where they go",
}

_AT_A_GLANCE = (
    ("decisions", "Decisions", False),
    ("winning_score", "Winning score", False),
    ("ties", "Tied games", True),
)


@frozen
class Table:
    title: str
    headers: tuple[str, ...]
    rows: list[tuple[str, ...]]
    # The numbers of the rows that are beyond noise.
    marked: set[int] = field(factory=set)
    # How many rows were left out.
    more: int = 0


def setting(data: Data) -> str:
    games = counted(data["games"], "game")
    if data["games"] < data["games_asked"]:
        games = f"{data['games']:,} of {counted(data['games_asked'], 'game')}"
    return f"{games}, {settings(data)}, played by {bots(data['seats'])}, seed {data['seed']}"


def advice(data: Data) -> str:
    """For the foot of a report of `simulate` or `compare`."""
    warning = "Random bots don't try to win. " * (set(data["seats"]) == {"random"})
    command = command_line("balance", data["file"])
    return f"{warning}For a verdict from bots that think, and each card's true power: {command}"


def fairness(data: Data) -> list[Table]:
    seats = data["by_seat"]
    score = (f"Score ({data['good_score']} is good)",) if data["good_score"] else ()
    rows: list[tuple[str, ...]] = [
        (player_name(row["seat"]), row["bot"], figure(row["wins"], True), figure(row["score"]))
        for row in seats
    ]
    headers = ("Seat", "Bot", "Wins", *score)
    tables = [Table("By seat", headers, [row[: len(headers)] for row in rows], marked_in(seats))]
    if sides := data["by_team"]:
        rows = [(side_name(row["seats"]), figure(row["wins"], True)) for row in sides]
        tables.append(Table("By team", ("Team", "Wins"), rows, marked_in(sides)))
    if (order := data["by_order"]) and not data["order_is_seating"]:
        cells = [(ordinal(row["order"]).capitalize(), figure(row["wins"], True)) for row in order]
        tables.append(Table("By order of play", ("Player", "Wins"), [*cells], marked_in(order)))
    return tables


def overall(data: Data) -> Table:
    rows: list[tuple[str, ...]] = [
        (about.label, figure(estimate, about.is_share))
        for name, about in OVERALL.items()
        if (estimate := data["figures"][name])
    ]
    # A verdict has a whole ladder in its place.
    if skill := data["skill"] if "fairness" not in data else None:
        rivals = " against random" if skill["fair_share"] else " in every seat"
        rows.append((f"Wins of {skill['bot']}{rivals}", figure(skill["wins"], True)))
    marked = {len(rows) - 1} if skill and skill["is_clear"] else set()
    return Table("The game", ("Figure", "Average"), rows, marked)


def items(found: list[Data], most: int | None = None) -> list[Table]:
    """A table for each kind. One that is cut to `most` rows keeps those most tied to winning."""
    tables = []
    for kind, title in ITEM_TITLES.items():
        every = [item for item in found if item["kind"] == kind]
        shown = every
        if most is not None and len(every) > most:
            shown = sorted(every, key=telling, reverse=True)[:most]
        often, is_share = ("games", True) if kind == "combo" else ("times", False)
        headers = (
            "Name",
            "In games" if is_share else "Times a game",
            "Players",
            "Wins with",
            "Wins without",
        )
        rows: list[tuple[str, ...]] = [
            (
                item_name(item),
                figure(item[often], is_share),
                *(figure(item[name], True) for name in ("players", "wins_with", "wins_without")),
            )
            for item in shown
        ]
        if rows:
            tables.append(Table(title, headers, rows, marked_in(shown), len(every) - len(shown)))
    return tables


def side_by_side(versions: list[Data]) -> list[Table]:
    """For a sweep, or several variants."""
    rows: list[tuple[str, ...]] = []
    for data in versions if versions[2:] else ():
        place = seats.furthest_out(found) if (found := list(seats.places(data))) else None
        wins = f"{place.name}: {figure(place.wins, True)}" if place else figure(None)
        figures = [figure(data["figures"].get(key), is_share) for key, _, is_share in _AT_A_GLANCE]
        rows.append((data["label"], wins, *figures))
    headers = ("Version", "Furthest from a fair share", *(title for _, title, _ in _AT_A_GLANCE))
    return [Table("Side by side", headers, rows)] if rows else []


def movements(comparison: Data, most: int | None = None) -> list[Table]:
    """Every overall figure, and those figures of items that clearly moved."""
    moved = sorted((r for r in comparison["items"] if r["is_clear"]), key=sureness, reverse=True)
    tables = []
    for title, every, limit in (
        ("The game", comparison["figures"], None),
        ("Cards, combos and actions that moved", moved, most),
    ):
        shown = every[:limit]
        rows: list[tuple[str, ...]] = [
            (
                row["label"],
                figure(row["base"], row["is_share"]),
                figure(row["variant"], row["is_share"]),
                figure(row["change"], row["is_share"], is_change=True),
            )
            for row in shown
        ]
        if rows:
            headers = ("Figure", "Base", "Variant", "Change")
            tables.append(Table(title, headers, rows, marked_in(shown), len(every) - len(shown)))
    new = items(comparison["new_items"], most)
    return tables + [
        Table(f"New: {t.title.lower()}", t.headers, t.rows, t.marked, t.more) for t in new
    ]


def telling(item: Data) -> tuple[bool, float]:
    edge = item["edge"]
    if not edge or edge["low"] is None:
        return False, -2.0
    return item["is_clear"], max(edge["low"], -edge["high"])


def marked_in(rows: list[Data]) -> set[int]:
    return {number for number, row in enumerate(rows) if row["is_clear"]}
