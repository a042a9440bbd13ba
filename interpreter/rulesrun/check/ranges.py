"""A cell like `from 3 to 35`, which stands for a row with each of those numbers."""

from __future__ import annotations

import re
from collections.abc import Collection

from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Cell
from rulesrun.syntax.words import fold, read_number

_RANGE = re.compile(r"from ([+-]?[0-9]+) to ([+-]?[0-9]+)(?: by ([0-9]+))?")
# What people write for one, though it could also be a name: a throw of the dice, say.
LIKE_A_RANGE = re.compile(r"([0-9]{1,9}) ?(to|\.\.+|\u2026|-) ?([0-9]{1,9})", re.IGNORECASE)


def written_out(rows: list[dict[str, Cell]], naming: Collection[str]) -> list[dict[str, Cell]]:
    """Only a column that goes into the cards' names can tell the new rows apart."""
    for key in naming:
        longer: list[dict[str, Cell]] = []
        for row in rows:
            cell = row.get(key)
            numbers = cell and _numbers_of(cell, limits.CARDS - len(longer))
            if cell and numbers:
                longer += (row | {key: Cell(cell.span, str(number))} for number in numbers)
            else:
                longer.append(row)
        rows = longer
    return rows


def is_range(cell: Cell) -> bool:
    return bool(_RANGE.fullmatch(fold(cell.text)))


def hint_for(cell: Cell) -> str:
    """How to get a card for each number, if that seems to be what this cell is after."""
    if found := LIKE_A_RANGE.fullmatch(cell.text):
        return f"For a card with each number, write `from {found[1]} to {found[3]}`."
    if is_range(cell):
        return 'For a card with each number, put the column in their names: named "{name} {value}".'
    return ""


def _numbers_of(cell: Cell, room: int) -> range | None:
    found = _RANGE.fullmatch(fold(cell.text))
    if not found:
        return None
    first, last, step = (read_number(part or "1", cell.span) for part in found.groups())
    if not step or (last - first) % step:
        message = f"Counting from {first} by {step} never comes to {last}."
        raise mistake(message, cell.span, "Write it like: from 10 to 50 by 5")
    if abs(last - first) // step >= room:
        message = f"With this, the table has more than {limits.CARDS:,} rows."
        raise mistake(message, cell.span, "Use fewer numbers.")
    return range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
