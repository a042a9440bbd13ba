"""Finds the spreadsheet that a deck names, and the sheet in it, and reads that as a table."""

from __future__ import annotations

import re

from attrs import frozen

from rulesrun.check.sources import Sources
from rulesrun.syntax import editions, nodes
from rulesrun.syntax.cell_words import COUNT_TITLES, NAME_TITLES
from rulesrun.syntax.decoding import normalise
from rulesrun.syntax.diagnostics import Diagnostic, Source, did_you_mean, mistake
from rulesrun.syntax.sheets import has_header, read_sheet
from rulesrun.syntax.tree import Cell, Table, Text
from rulesrun.syntax.words import fold
from rulesrun.syntax.workbooks import WORKBOOKS, Worksheet

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@frozen
class CardList:
    source: Source
    table: Table
    # The title over the names as it is written, or the pattern that they are built by.
    named_by: str
    # Titles that stand over more than one column. Only the first is in `table`.
    doubled: dict[str, Diagnostic]


def naming_titles(deck: nodes.Deck) -> list[str]:
    pattern = deck.pattern
    return [fold(title) for title in PLACEHOLDER.findall(pattern.value)] if pattern else []


def read_list(deck: nodes.Deck, file_name: Text, sources: Sources) -> CardList:
    source = _source_of(deck, file_name, sources)
    counting = COUNT_TITLES if sources.edition > editions.FIRST else ("count",)
    header, *body = read_sheet(source, naming_titles(deck), counting)
    places: dict[str, int] = {}
    doubled = {}
    for index, (title, span) in enumerate(header):
        if places.setdefault(fold(title), index) != index:
            message = f"Two columns are called `{title}`."
            doubled[fold(title)] = Diagnostic(message, span, "Rename or remove one.")
    if pattern := deck.pattern:
        named_by = pattern.value
    else:
        title = next(title for title in NAME_TITLES if title in places)
        named_by, span = header[places[title]]
        header[places[title]] = "name", span
        if title in doubled:
            doubled["name"] = doubled.pop(title)
    table = tuple(
        tuple(Cell(row[index][1], row[index][0]) for index in places.values())
        for row in (header, *body)
    )
    return CardList(source, table, named_by, doubled)


def _source_of(deck: nodes.Deck, file_name: Text, sources: Sources) -> Source:
    wanted = deck.sheet
    path = sources.find_sheet(file_name.value, file_name.span)
    if not path.lower().endswith(WORKBOOKS):
        if wanted:
            message = f"`{file_name.value}` is not a workbook, so it has no sheets."
            raise mistake(message, wanted.span, "Leave out the `sheet`.")
        return sources.read(path, deck.span)
    sheets = sources.worksheets(path, file_name.span)
    by_name = {fold(normalise(sheet.name, path, quotes=False)): sheet for sheet in sheets}
    if wanted and fold(wanted.value) not in by_name:
        hint = did_you_mean(wanted.value, (sheet.name for sheet in sheets))
        message = f"`{file_name.value}` has no sheet called `{wanted.value}`."
        raise mistake(message, wanted.span, hint or f"Its sheets are {_listed(sheets)}.")
    sheet = (
        by_name[fold(wanted.value)] if wanted else _sheet_of_cards(deck, file_name, path, sheets)
    )
    return sources.read_worksheet(path, sheet, deck.span)


def _sheet_of_cards(
    deck: nodes.Deck, file_name: Text, path: str, sheets: list[Worksheet]
) -> Worksheet:
    """The sheet with the deck's name, or else the only one that could hold cards."""
    sheets = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    likely = [sheet for sheet in sheets if fold(sheet.name) == deck.name.key]
    if not likely:
        filled = [sheet for sheet in sheets if sheet.read()] or sheets[:1]
        naming = naming_titles(deck)
        headed = [s for s in filled if has_header(Source(path, s.read(), sheet=s.name), naming)]
        likely = headed or filled
    if len(likely) == 1:
        return likely[0]
    if not likely:
        raise mistake("This workbook has no sheet with cells.", file_name.span, "Add one.")
    raise mistake(
        f"The cards could be on any of the sheets {_listed(likely)}.",
        file_name.span,
        f'Say which, like: from "{file_name.value}", sheet "{likely[0].name}"',
    )


def _listed(sheets: list[Worksheet]) -> str:
    return ", ".join(f"`{sheet.name}`" for sheet in sheets)
