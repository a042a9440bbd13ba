"""Reads pipe tables and spreadsheets into named rows, and lays a variant's rows over them."""

from __future__ import annotations

import re

from attrs import define

from rulesrun.check.sources import Sources
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import did_you_mean, mistake
from rulesrun.syntax.sheets import read_sheet
from rulesrun.syntax.tree import Cell, Declaration, Table, Text
from rulesrun.syntax.words import fold

NamedRow = dict[str, Cell]
# In a variant a blank cell keeps the old value, so this word is what empties one.
BLANK = "nothing"


@define
class Sheet:
    """Headers by folded column name, and rows by folded name. Rows leave out blank cells."""

    headers: dict[str, Cell]
    rows: dict[str, NamedRow]


def read_tables(declaration: Declaration, sources: Sources, old: Sheet | None = None) -> Sheet:
    """The declaration's rows, laid over `old` if it changes a table."""
    tables = declaration.tables
    file_name, *traits = declaration.parts if declaration.kind == "deck" else (None,)
    if file_name:
        if tables:
            hint = "Keep either the `from` or the table."
            raise mistake("These cards come from a file and a table.", declaration.span, hint)
        source = sources.read(sources.find_sheet(file_name.value, file_name.span), declaration.span)
        tables = (tuple(tuple(Cell(at, text) for text, at in row) for row in read_sheet(source)),)
    if not tables or not all(tables):
        columns = "name | count" if declaration.kind == "deck" else "name | worth | needs"
        hint = f"Under it, start a table: | {columns} |"
        raise mistake("This line needs a table under it.", declaration.span, hint)
    headers: dict[str, Cell] = {}
    rows: list[NamedRow] = [{}]
    for table in tables:
        more = _rows(table, headers)
        if len(rows) * len(more) > limits.CARDS:
            message = f"This table has more than {limits.CARDS:,} rows."
            raise mistake(message, declaration.span, "Use fewer.")
        rows = [row | extra for extra in more for row in rows]
    if not rows and declaration.kind == "deck":
        raise mistake("This table has no cards in it.", tables[0][0][0].span, "Add a row for each.")
    pattern = next((trait.parts[0] for trait in traits if trait.words == "named"), None)
    if old and pattern is None and "name" not in headers and next(iter(headers)) in old.headers:
        rows = _spread(rows, next(iter(headers)), old)
    elif pattern is None and "name" not in headers:
        hint = 'Call one column `name`, or build names from columns: named "{rank} of {suit}".'
        raise mistake("This table has no `name` column.", tables[0][0][0].span, hint)
    sheet = Sheet(headers, {})
    for row in rows:
        _add_row(sheet, row | {"name": _name_from(pattern, row, headers)} if pattern else row)
    return _change_rows(old, sheet) if old else sheet


def _spread(changes: list[NamedRow], column: str, old: Sheet) -> list[NamedRow]:
    """With no names, each row changes all the cards that share its first cell."""
    sharing: dict[str, list[NamedRow]] = {}
    for row in (row for row in old.rows.values() if column in row):
        sharing.setdefault(fold(row[column].text), []).append(row)
    spread: list[NamedRow] = []
    for change in changes:
        cell = change.get(column) or Cell(next(iter(change.values())).span, "")
        if fold(cell.text) not in sharing:
            message = f"No card is left whose `{column}` is `{cell.text}`."
            hint = (
                did_you_mean(cell.text, sharing) or "To add cards, give the table a `name` column."
            )
            raise mistake(message, cell.span, hint)
        rows = sharing.pop(fold(cell.text))
        spread += (change | {"name": row["name"], column: row[column]} for row in rows)
    return spread


def _change_rows(old: Sheet, changes: Sheet) -> Sheet:
    rows = dict(old.rows)
    for key, row in changes.rows.items():
        before = rows.get(key, {})
        rows[key] = before | row | {"name": before.get("name", row["name"])}
    added = {key: cell for key, cell in changes.headers.items() if key not in old.headers}
    return Sheet(old.headers | added, rows)


def _rows(table: Table, headers: dict[str, Cell]) -> list[NamedRow]:
    header, *body = table
    if len(header) > limits.COLUMNS:
        message = f"This table has more than {limits.COLUMNS} columns."
        raise mistake(message, header[0].span, "Use fewer.")
    for cell in header:
        if not cell.text:
            raise mistake("This column has no heading.", cell.span, "Name it, or take it out.")
        if fold(cell.text) in headers:
            raise mistake(f"Two columns are called `{cell.text}`.", cell.span, "Rename one.")
        headers[fold(cell.text)] = cell
    for row in body:
        if len(row) != len(header):
            raise mistake(
                f"This row has {len(row)} cells, but the table has {len(header)} columns.",
                row[min(len(header), len(row) - 1)].span,
                "Give every column a cell, even a blank one. Write \\| for a bar inside a cell.",
            )
    keys = [fold(cell.text) for cell in header]
    return [{key: cell for key, cell in zip(keys, row, strict=True) if cell.text} for row in body]


def _add_row(sheet: Sheet, row: NamedRow) -> None:
    if "name" not in row:
        raise mistake("This row has no name.", next(iter(row.values())).span, "Give it one.")
    written = row["name"]
    name = Cell(written.span, " ".join(unquoted(written.text).split()))
    if earlier := sheet.rows.get(fold(name.text)):
        raise mistake(
            f"`{name.text}` is already in this table, on line {earlier['name'].span.line}.",
            name.span,
            "Give each row its own name. Copies of a card go in the `count` column.",
        )
    sheet.rows[fold(name.text)] = row | {"name": name}


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r'"[^"]+"', text) else text


def _name_from(pattern: Text, row: NamedRow, headers: dict[str, Cell]) -> Cell:
    def fill(found: re.Match[str]) -> str:
        key = fold(found[1])
        if key not in headers:
            message = f"These tables have no `{found[1]}` column."
            raise mistake(message, pattern.span, did_you_mean(key, headers))
        return unquoted(row[key].text) if key in row else ""

    return Cell(next(iter(row.values())).span, re.sub(r"\{([^{}]*)\}", fill, pattern.value))
