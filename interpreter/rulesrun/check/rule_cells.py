"""Reads a table's column of rules, each cell as the block of its row's card."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import evolve

from rulesrun.check.tables import BLANK, Sheet
from rulesrun.syntax import nodes
from rulesrun.syntax.cell_words import NONE, Wrapped
from rulesrun.syntax.diagnostics import Diagnostic, Source, did_you_mean, mistake
from rulesrun.syntax.lines import Line
from rulesrun.syntax.parser import parse_card_lines
from rulesrun.syntax.tree import Cell, Name
from rulesrun.syntax.words import fold, split_words


def take_blocks(
    deck: nodes.Deck, sheet: Sheet, phrases: Iterable[nodes.Phrase], mistakes: list[Diagnostic]
) -> list[nodes.OneCard]:
    """Takes the column out of the table, since it is none of the game's own."""
    title = deck.rules_column
    if title is None or (title.key not in sheet.headers and deck.edit):
        return []
    if title.key not in sheet.headers or title.key == "name":
        titles = (cell.text for key, cell in sheet.headers.items() if key != "name")
        hint = did_you_mean(title.text, titles) or "Name the column that holds each card's lines."
        raise mistake(f"These cards have no `{title.text}` column.", title.span, hint)
    if title.key in sheet.faults:
        mistakes.append(sheet.faults.pop(title.key))
    source = sheet.headers.pop(title.key).span.source
    cells = {key: row[title.key] for key, row in sheet.rows.items() if title.key in row}
    if source.is_card_list:
        source = _column_alone(source, cells.values())
    blocks = []
    for key, cell in cells.items():
        row = sheet.rows[key] = {k: v for k, v in sheet.rows[key].items() if k != title.key}
        is_blank = fold(cell.text) in (BLANK, *NONE)
        body, found = parse_card_lines([] if is_blank else [*_lines(cell, source)], source, phrases)
        note = f"in the `{title.text}` of `{row['name'].text}`"
        mistakes += (evolve(one, notes=(note, *one.notes)) for one in found)
        name = Name(row["name"].span, row["name"].text)
        blocks.append(nodes.OneCard(name.span, name, None, None, body=body, edit=deck.edit))
    return blocks


def _column_alone(source: Source, cells: Iterable[Cell]) -> Source:
    """The list with nothing on each row but that cell, free of a CSV file's doubled quotes."""
    texts = {
        cell.span.line: "; ".join(cell.text.lines) if isinstance(cell.text, Wrapped) else cell.text
        for cell in cells
    }
    rows = (texts.get(number, "") for number in range(1, max(texts, default=0) + 1))
    return evolve(source, text="\n".join(rows))


def _lines(cell: Cell, source: Source) -> Iterator[Line]:
    """`;` ends a line. Those after one that ends with a colon are its block."""
    at = cell.span
    text, column = (source.line(at.line), 1) if source.is_card_list else (at.text, at.column)
    lines = [Line([], "")]
    for word in split_words(text, source, at.line, column):
        if word.keyword == ";":
            lines.append(Line([], ""))
        elif word.kind == "comment":
            hint = "If it is a formula's error, mend that. Notes go in a `notes` column."
            raise mistake("A cell of rules can't hold a `#`.", word.span(source), hint)
        else:
            lines[-1].words.append(word)
    block: list[Line] = []
    for line in reversed([line for line in lines if line.words]):
        if line.words[-1].keyword == ":" and line.words[1:]:
            line.children, block = block, []
        block.insert(0, line)
    yield from block
