"""Excel and OpenDocument workbooks. Each sheet becomes the CSV that saving it would have given."""

from __future__ import annotations

import csv
import functools
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from attrs import frozen

from rulesrun.syntax import limits
from rulesrun.syntax.cell_words import CELL_BREAK
from rulesrun.syntax.diagnostics import RulesError, Span, mistake

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
# No row of a CSV looks like this, since a cell with a quote in it is itself quoted.
_HEADING = re.compile(r'^(hidden )?sheet ("(?:[^"\\\n]|\\["\\bfnrt])*")\n', re.MULTILINE)


@frozen
class Worksheet:
    name: str
    is_hidden: bool
    # A sheet is read only if it is wanted, so that the rest may hold anything.
    read: Callable[[], str]


def to_text(sheets: Iterable[Worksheet]) -> str:
    """The form in which a saved game holds a workbook."""
    return "".join(
        f"{'hidden ' * sheet.is_hidden}sheet {json.dumps(sheet.name, ensure_ascii=False)}\n"
        f"{sheet.read()}"
        for sheet in sheets
    )


def from_text(text: str) -> list[Worksheet]:
    _, *parts = _HEADING.split(text)
    return [
        Worksheet(json.loads(name, strict=False), bool(hidden), functools.partial(str, rows))
        for hidden, name, rows in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]


def open_workbook(data: bytes, asked_at: Span) -> list[Worksheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _reading(asked_at):
        if zipfile.is_zipfile(io.BytesIO(data)):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if sum(p.file_size for p in parts if ".xml" in p.filename) > limits.WORKBOOK_BYTES:
                raise _too_large(f"{limits.WORKBOOK_BYTES:,} bytes once unpacked", asked_at)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return [
        Worksheet(
            sheet.name,
            sheet.visible != SheetVisibleEnum.Visible,
            functools.cache(functools.partial(_as_csv, book, data, sheet.name, asked_at)),
        )
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


@contextmanager
def _reading(asked_at: Span) -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except (RulesError, KeyboardInterrupt):
        raise
    except PasswordError:
        hint = "Save a copy without one."
        raise mistake("This workbook is locked with a password.", asked_at, hint) from None
    # On a damaged file the readers raise all sorts, and a panic in Rust is not an Exception.
    except BaseException:
        message = "This file is damaged, or is not the workbook that its name says."
        hint = "Open it in your spreadsheet program, and save it again as .xlsx."
        raise mistake(message, asked_at, hint) from None


def _as_csv(book: CalamineWorkbook, data: bytes, name: str, asked_at: Span) -> str:
    from rulesrun.syntax.workbook_survey import survey

    with _reading(asked_at):
        found = survey(data, name)
        # The reader sets memory aside for every cell up to the farthest one.
        if found.rows * found.columns > limits.LIST_CELLS:
            raise _too_large(f"{limits.LIST_CELLS:,} cells in the sheet `{name}`", asked_at)
        values = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    cells = {
        (row, column): text
        for row, line in enumerate(values)
        for column, value in enumerate(line)
        if (text := _as_text(value))
    }
    cells |= found.failures
    filled_rows = {row for row, _ in cells}
    # A cell that is merged down several rows is meant for each of them.
    for top, bottom, column in found.merged:
        if shared := cells.get((top, column)):
            cells |= {(row, column): shared for row in filled_rows if top < row <= bottom}
    width = max((column + 1 for _, column in cells), default=0)
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(
        [cells.get((row, column), "") for column in range(width)]
        for row in range(max(filled_rows, default=-1) + 1)
    )
    return file.getvalue()


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    # Spreadsheets show 15 digits, which hides the rounding in a formula's result.
    if isinstance(value, float):
        return f"{value:.15g}"
    return CELL_BREAK.join(" ".join(line.split()) for line in str(value).strip().splitlines())


def _too_large(limit: str, asked_at: Span) -> RulesError:
    hint = "Delete any stray cells far from the cards, or copy the cards to a new workbook."
    return mistake(f"This workbook has more than {limit}.", asked_at, hint)
