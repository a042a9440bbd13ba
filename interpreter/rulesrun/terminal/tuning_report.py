"""What `tune` found."""

from __future__ import annotations

from rulesrun.lab.tables import Table
from rulesrun.lab.wording import Data, counted
from rulesrun.terminal.lab_text import show_heading, show_paragraph, show_table
from rulesrun.wording.words import listing

_ROWS_SHOWN = 12


def show_tuning(data: Data, shows_all: bool) -> None:
    show_heading(data["game"])
    show_paragraph(f"Goal: {data['goal']}.")
    print()
    for line in _verdict(data):
        show_paragraph(line)
    tried = data["tried"]
    ahead = tried.index(data["best"]) + 1 if data["best"] else 0
    shown = tried if shows_all else tried[max(0, ahead - _ROWS_SHOWN) :][:_ROWS_SHOWN]
    rows: list[tuple[str, ...]]
    rows = [(_values(row) or "as it is", row["text"], _outcome(row)) for row in shown]
    headers = ("Change", "Furthest from the goal", "Goal")
    show_table(Table("Tried, smallest change first", headers, rows, more=len(tried) - len(rows)))


def _verdict(data: Data) -> list[str]:
    best, nearest, original = data["best"], data["nearest"], data["original"]
    if best and not best["changes"]:
        return ["Nothing needs changing.", f"On fresh games, {best['text']}."]
    now = f"As it is, {original['text']}."
    if best:
        changes = best["changes"].items()
        steps = listing([f"{name} from {one['from']} to {one['to']}" for name, one in changes])
        return [f"Change {steps}.", now, f"With that change, on fresh games, {best['text']}."]
    first = "Nothing in these ranges will do."
    advice = "Widen the ranges, or vary something else."
    if not data["is_exhaustive"]:
        tried = counted(len(data["tried"]), "setting")
        first = f"Nothing was found, in {tried} of the {data['combinations']:,} possible."
        advice = "A higher --effort tries more. Or vary something else."
    if any(row["is_confirmed"] for row in data["tried"]):
        first = "Some values looked right, but none could be confirmed on fresh games."
        advice += " If the nearest is close, a higher --effort may settle it."
    near = [f"The nearest is {_values(nearest)}: {nearest['text']}."] * bool(nearest["changes"])
    return [first, now, *near, advice]


def _values(row: Data) -> str:
    return ", ".join(f"{name}={change['to']}" for name, change in row["changes"].items())


def _outcome(row: Data) -> str:
    if row["is_confirmed"]:
        return "confirmed" if row["is_met"] else "not confirmed"
    return "met" if row["is_met"] else "missed"
