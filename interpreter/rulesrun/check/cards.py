"""Turns card tables into faces, columns and symbols."""

from __future__ import annotations

import re

from rulesrun.check.context import Context
from rulesrun.check.model import Column, Face, Value
from rulesrun.check.tables import BLANK, NamedRow, Sheet, unquoted
from rulesrun.check.typed import Type
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Cell, Name
from rulesrun.syntax.words import fold, read_number

# Columns that say how a card looks. Rules can't read them, so they may hold any text.
LOOKS = ("text", "image", "symbol", "corner")
# Columns for the designer alone.
_NOTES = ("notes", "flavour", "flavor")
_SPECIAL = ("name", "count", "counts as", *LOOKS, *_NOTES)
_NUMBER_LIKE = re.compile(r"[+-]?\s*[0-9]*[.,]?[0-9]+")
TRUTHS = {"yes": True, "no": False, "true": True, "false": False}


def check_cards(context: Context, decks: list[tuple[Name, Sheet]]) -> None:
    rows: list[NamedRow] = []
    total = 0
    for deck, sheet in decks:
        context.symbol(deck.text, deck.span, "deck")
        for written in sheet.rows.values():
            row = {key: cell for key, cell in written.items() if fold(cell.text) != BLANK}
            with context.recovering(Name(written["name"].span, written["name"].text)):
                total += _add_face(context, deck, row | {"name": written["name"]})
                rows.append(row)
            if total > limits.CARDS:
                message = f"This game has more than {limits.CARDS:,} cards."
                raise mistake(message, written["name"].span, "Lower the counts.")
    headers = {key: cell for _, sheet in decks for key, cell in sheet.headers.items()}
    for key, header in headers.items():
        if key not in _SPECIAL:
            with context.recovering(Name(header.span, header.text)):
                _add_column(context, header, [row.get(key) for row in rows])
    for face, row in zip(context.rules.faces, rows, strict=True):
        if cell := row.get("counts as"):
            with context.recovering():
                names = [cell.text] if fold(cell.text) in context.symbols else cell.text.split(",")
                for name in (Name(cell.span, unquoted(name.strip())) for name in names):
                    face.counts_as.add(context.card_symbol(name).id)


def _add_face(context: Context, deck: Name, row: NamedRow) -> int:
    name, faces = row["name"], context.rules.faces
    symbol = context.symbols.get(fold(name.text))
    namesakes = (faces[face] for face in (symbol.faces if symbol else ()))
    if earlier := next((face for face in namesakes if face.key == fold(name.text)), None):
        message = f"There is already a card called `{name.text}`, at {earlier.span}."
        raise mistake(message, name.span, "Give each kind of card its own name.")
    if "count" in row and not _NUMBER_LIKE.fullmatch(row["count"].text):
        message = f"`{row['count'].text}` is not a number of copies."
        raise mistake(message, row["count"].span, "Write it in digits, like 2.")
    count = read_number(row["count"].text, row["count"].span) if "count" in row else 1
    if count < 0:
        raise mistake("A count can't be below 0.", row["count"].span, "Write how many there are.")
    shown: dict[str, Value] = {key: row[key].text for key in (*LOOKS, "counts as") if key in row}
    faces.append(Face(name.text, name.span, deck.text, count, shown))
    faces[-1].image_span = row["image"].span if "image" in row else None
    _tag(context, len(faces) - 1, name.text, name, "card")
    context.symbols[deck.key].faces.add(len(faces) - 1)
    faces[-1].symbols.add(context.symbols[deck.key].id)
    return count


def _tag(context: Context, face: int, name: str, cell: Cell, kind: str) -> int:
    symbol = context.symbol(name, cell.span, kind)
    symbol.faces.add(face)
    context.rules.faces[face].symbols.add(symbol.id)
    return symbol.id


def _add_column(context: Context, header: Cell, cells: list[Cell | None]) -> None:
    type = _column_type(header, [cell for cell in cells if cell])
    key = fold(header.text)
    values: list[int | None] = []
    for index, (face, cell) in enumerate(zip(context.rules.faces, cells, strict=True)):
        if cell is None:
            values.append(None)
        elif type is Type.NAME:
            face.attributes[key] = unquoted(cell.text)
            values.append(_tag(context, index, unquoted(cell.text), cell, header.text))
        else:
            is_truth = type is Type.TRUTH
            value = TRUTHS[fold(cell.text)] if is_truth else read_number(cell.text, cell.span)
            face.attributes[key] = value
            values.append(value)
    column = Column(header.text, header.span, type, tuple(values))
    context.rules.columns[key] = context.declare(column)


def _column_type(header: Cell, cells: list[Cell]) -> Type:
    words = [cell for cell in cells if not _NUMBER_LIKE.fullmatch(cell.text)]
    if not words:
        return Type.NUMBER
    if len(words) < len(cells):
        raise mistake(
            f"The `{header.text}` column has numbers, but `{words[0].text}` is not one.",
            words[0].span,
            "A column holds numbers or names, not both. Leave a cell blank for 0, or put quotes "
            'around numbers that are names: "7".',
        )
    return Type.TRUTH if all(fold(cell.text) in TRUTHS for cell in cells) else Type.NAME
