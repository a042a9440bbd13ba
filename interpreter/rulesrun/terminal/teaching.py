"""A game's guide, laid out for a terminal."""

from __future__ import annotations

from rich.console import RenderableType
from rich.padding import Padding

from rulesrun.api.guide import Guide
from rulesrun.terminal.screen import grid, text
from rulesrun.wording.plain import spaced


def introduction(guide: Guide) -> list[RenderableType]:
    """Enough to begin with: the goal, the steps and the combos."""
    parts: list[RenderableType] = [text(guide.summary)] * bool(guide.summary)
    parts += [text("Goal", "bold"), _indented(text(guide.goal)), text("How to play", "bold")]
    for step in guide.how_to_play:
        row = grid("dim", "", gap=1)
        row.add_row(text("  " * step.depth + "-"), text(step.text))
        parts.append(_indented(row))
    for table in guide.combos:
        rows = grid("", "bold", "")
        for combo in table.combos:
            about = ". ".join(filter(None, [combo.needs, combo.text]))
            rows.add_row(text(combo.name), text(combo.worth), text(about))
        parts += [text(table.name, "bold") + text(f"  {table.how_they_count}"), _indented(rows)]
    return parts


def notes(guide: Guide) -> list[RenderableType]:
    rows = grid("cyan", "")
    for note in guide.notes:
        rows.add_row(text(spaced(note.name)), text(note.text))
    return [text("What things are", "bold"), _indented(rows)] if guide.notes else []


def _indented(part: RenderableType) -> Padding:
    return Padding(part, (0, 0, 0, 2), expand=False)
