"""The reports of `simulate` and `compare` at a terminal."""

from __future__ import annotations

from rulesrun.lab import tables
from rulesrun.lab.wording import Data, counted
from rulesrun.syntax.diagnostics import printable
from rulesrun.terminal.lab_text import show_bullets, show_heading, show_paragraph, show_table

_ROWS_SHOWN = 10


def show_simulation(data: Data, shows_all: bool) -> None:
    show_heading(data["game"])
    show_paragraph(tables.setting(data))
    show_bullets(finding["text"] for finding in data["findings"])
    if data["finished"]:
        items = tables.items(data["items"], None if shows_all else _ROWS_SHOWN)
        for table in (*tables.fairness(data), tables.overall(data), *items):
            show_table(table)
    if data["extremes"]:
        print()
        show_heading("Games worth watching")
        for game in data["extremes"]:
            print(f"  {game['label']}: {counted(game['value'], game['unit'])}")
            print(f"    {printable(game['command'])}")
    if data["finished"]:
        _footnotes(data, tables.CAUTION)
        if not data["skill"] and not data["interruption"]:
            show_paragraph("To measure how much skill matters, add: --skill-games 40")


def show_comparison(data: Data, shows_all: bool) -> None:
    for number, comparison in enumerate(data["comparisons"], 1):
        if number > 1:
            print()
        show_heading(f"{comparison['variant']}, against {comparison['base']}")
        show_paragraph(tables.setting(data["versions"][number]))
        show_bullets(finding["text"] for finding in comparison["findings"])
        print()
        show_heading("What changed in the rules")
        for change in comparison["rule_changes"] or ["nothing"]:
            show_paragraph(change, "  ", "    ")
        for table in tables.movements(comparison, None if shows_all else _ROWS_SHOWN):
            show_table(table)
    for table in tables.side_by_side(data["versions"]):
        show_table(table)
    _footnotes(data["versions"][0], "Changes in shares are in percentage points (pts).")


def _footnotes(data: Data, note: str) -> None:
    print()
    show_paragraph(f"{tables.KEY} {note}")
    show_paragraph(tables.advice(data))
