"""What the lab's reports are made of at a terminal: a progress bar, paragraphs and tables."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from rulesrun.lab import tables
from rulesrun.lab.session import OnProgress
from rulesrun.lab.tables import Table
from rulesrun.syntax.diagnostics import printable
from rulesrun.terminal.output import painted

_PARAGRAPH_WIDTH = 100
_PIPED_WIDTH = 160


@contextlib.contextmanager
def progress_bar() -> Iterator[OnProgress | None]:
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield None
        return
    from rich import progress
    from rich.console import Console
    from rich.markup import escape

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Getting ready", total=None)
        yield lambda title, done, total: bar.update(
            task, description=escape(printable(title)), completed=done, total=total
        )


def _width() -> int:
    """Fixed unless a person is looking, so that the same seed gives the same bytes."""
    return max(40, shutil.get_terminal_size().columns) if sys.stdout.isatty() else _PIPED_WIDTH


def show_heading(text: str) -> None:
    print(painted(printable(text), "1"))


def show_paragraph(text: str, first: str = "", later: str = "") -> None:
    width = min(_width(), _PARAGRAPH_WIDTH)
    lines = textwrap.wrap(
        printable(text), width, initial_indent=first, subsequent_indent=later,
        break_on_hyphens=False,
    )  # fmt: skip
    print("\n".join(lines))


def show_bullets(texts: Iterable[str]) -> None:
    print()
    for text in texts:
        show_paragraph(text, "- ", "  ")


def show_table(table: Table) -> None:
    """On a narrow screen intervals go under their values, and long names on a line of their own."""
    rows = [[[printable(cell) for cell in row]] for row in (table.headers, *table.rows)]
    if sum(width + 2 for width in _column_widths(rows)) > _width():
        rows[1:] = [_stacked(row) for (row,) in rows[1:]]
    widths = _column_widths(rows)
    widths[0] = min(widths[0], max(0, _width() - sum(width + 2 for width in widths[1:]) - 2))
    print()
    show_heading(table.title)
    for number, lines in enumerate(rows, -1):
        name, *cells = lines[0]
        if cell_len(name) > widths[0]:
            lines = [[name], ["", *cells], *lines[1:]]
        text = "\n  ".join(_aligned(line, widths) for line in lines)
        if number in table.marked:
            print(painted(f"{tables.MARK} {text}", "33"))
        else:
            print(painted(f"  {text}", "2") if number < 0 else f"  {text}")
    if table.more:
        print(f"  and {table.more:,} more: add --all")


def _column_widths(rows: list[list[list[str]]]) -> list[int]:
    lines = (line for row in rows for line in row)
    return [max(map(cell_len, column)) for column in zip(*lines, strict=True)]


def _stacked(row: list[str]) -> list[list[str]]:
    parts = [cell.partition(" (") for cell in row[1:]]
    values = [row[0], *(value for value, _, _ in parts)]
    return [values, ["", *(interval and f"({interval}" for _, _, interval in parts)]]


def _aligned(cells: list[str], widths: list[int]) -> str:
    padded = (c + " " * (width - cell_len(c)) for c, width in zip(cells, widths, strict=False))
    return "  ".join(padded).rstrip()
