"""Reads pipe tables and spreadsheets into named rows, and lays a variant's rows over them."""

from __future__ import annotations

import re

from attrs import define, evolve, field

from rulesrun.check.card_lists import PLACEHOLDER, CardList, naming_titles, read_list
from rulesrun.check.ranges import written_out
from rulesrun.check.sources import Sources
from rulesrun.syntax import editions, limits, nodes
from rulesrun.syntax.cell_words import COUNT_TITLES
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, did_you_mean, mistake
from rulesrun.syntax.tree import Cell, Table, Text
from rulesrun.syntax.words import fold

NamedRow = dict[str, Cell]
# In a variant a blank cell keeps the old value, so this word is what empties one.
BLANK = "nothing"


@define
class Sheet:
    """Headers by folded column name, and rows by folded name. Rows leave out blank cells."""

    headers: dict[str, Cell]
    rows: dict[str, NamedRow]
    # The title, such as `qty`, that stands in for `count` unless the rules read it.
    quantity: str = ""
    lists: tuple[CardList, ...] = ()
    # What is wrong with a card list's column. It matters only if the column does.
    faults: dict[str, Diagnostic] = field(factory=dict)


def read_tables(declaration: nodes.Tabled, sources: Sources, old: Sheet | None = None) -> Sheet:
    """The declaration's rows, laid over `old` if it changes a table."""
    tables = declaration.tables
    deck = declaration if isinstance(declaration, nodes.Deck) else None
    is_deck, listed = deck is not None, None
    if deck and deck.file:
        if tables:
            hint = "Keep either the `from` or the table."
            raise mistake("These cards come from a file and a table.", declaration.span, hint)
        listed = read_list(deck, deck.file, sources)
        tables = (listed.table,)
    elif deck and (wanted := deck.sheet):
        hint = 'Name it first, like: from "cards.xlsx", sheet "Goods"'
        raise mistake("This line names a sheet, but no workbook.", wanted.span, hint)
    if is_deck and not tables:
        # `card` blocks may yet fill it.
        return Sheet({}, {})
    if not tables or not all(tables):
        raise needs_a_table(declaration)
    headers: dict[str, Cell] = {}
    rows: list[NamedRow] = [{}]
    for table in tables:
        more = _rows(table, headers)
        if len(rows) * len(more) > limits.CARDS:
            message = f"This table has more than {limits.CARDS:,} rows."
            raise mistake(message, declaration.span, "Use fewer.")
        rows = [row | extra for extra in more for row in rows]
    if not rows and is_deck:
        raise mistake("This table has no cards in it.", tables[0][0][0].span, "Add a row for each.")
    pattern = deck.pattern if deck else None
    first = next(iter(headers))
    if deck and sources.edition > editions.FIRST:
        rows = written_out(rows, naming_titles(deck) or ["name" if "name" in headers else first])
    if old and pattern is None and "name" not in headers and first in old.headers:
        rows = _spread(rows, first, old)
    elif pattern is None and "name" not in headers:
        hint = 'Call one column `name`, or build names from columns: named "{rank} of {suit}".'
        raise mistake("This table has no `name` column.", tables[0][0][0].span, hint)
    quantities = [key for key in headers if key in COUNT_TITLES]
    has_quantity = is_deck and len(quantities) == 1 and quantities != ["count"]
    sheet = Sheet(headers, {}, quantities[0] if has_quantity else "")
    if listed:
        sheet.lists, sheet.faults = (listed,), dict(listed.doubled)
    for row in rows:
        _add_row(sheet, row | {"name": _name_from(pattern, row, headers)} if pattern else row)
    return _change_rows(old, sheet) if old else sheet


def needs_a_table(declaration: nodes.Tabled) -> RulesError:
    columns = "name | count" if isinstance(declaration, nodes.Deck) else "name | worth | needs"
    hint = f"Under it, start a table: | {columns} |"
    return mistake("This line needs a table under it.", declaration.span, hint)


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
        if old.quantity in row:
            before = {column: cell for column, cell in before.items() if column != "count"}
        rows[key] = before | row | {"name": before.get("name", row["name"])}
    added = {key: cell for key, cell in changes.headers.items() if key not in old.headers}
    lists, faults = old.lists + changes.lists, old.faults | changes.faults
    return evolve(old, headers=old.headers | added, rows=rows, lists=lists, faults=faults)


def _rows(table: Table, headers: dict[str, Cell]) -> list[NamedRow]:
    header, *body = table
    if len(header) > limits.COLUMNS and not header[0].span.source.is_card_list:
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
    earlier = sheet.rows.get(fold(name.text))
    if earlier is None:
        sheet.rows[fold(name.text)] = row | {"name": name}
    elif sheet.lists and _is_one_copy(row) and _is_one_copy(earlier):
        _add_copy(sheet, earlier, row)
    else:
        place = "row" if name.span.source.sheet else "line"
        raise mistake(
            f"`{name.text}` is already in this table, on {place} {earlier['name'].span.line}.",
            name.span,
            "Give each row its own name. Copies of a card go in the `count` column.",
        )


def _is_one_copy(row: NamedRow) -> bool:
    """A repeated row that has a count of its own may have been pasted twice by accident."""
    counts = (cell for key, cell in row.items() if key in COUNT_TITLES)
    return all(cell.text == "1" or cell.span == row["name"].span for cell in counts)


def _add_copy(sheet: Sheet, first: NamedRow, row: NamedRow) -> None:
    name = first["name"]
    for key, header in sheet.headers.items():
        texts = {fold(each[key].text) if key in each else "" for each in (first, row)}
        if len(texts) > 1 and key != "name" and key not in COUNT_TITLES:
            message = f"`{name.text}` is also at {name.span}, with another `{header.text}`."
            hint = "Make the rows the same, or give each its own name."
            fault = Diagnostic(message, row.get(key, row["name"]).span, hint)
            sheet.faults.setdefault(key, fault)
    # A count that nobody wrote stands at the card's name.
    first["count"] = Cell(name.span, str(int(first["count"].text if "count" in first else 1) + 1))


def unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r'"[^"]+"', text) else text


def _name_from(pattern: Text, row: NamedRow, headers: dict[str, Cell]) -> Cell:
    def fill(found: re.Match[str]) -> str:
        key = fold(found[1])
        if key not in headers:
            message = f"These tables have no `{found[1]}` column."
            raise mistake(message, pattern.span, did_you_mean(key, headers))
        return unquoted(row[key].text) if key in row else ""

    return Cell(next(iter(row.values())).span, PLACEHOLDER.sub(fill, pattern.value))
