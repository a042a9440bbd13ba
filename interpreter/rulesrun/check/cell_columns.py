"""Columns whose cells hold several things: `recipes in cost` and `lists in rent`."""

from __future__ import annotations

import re

from rulesrun.check.combos import recipe_of
from rulesrun.check.context import Context
from rulesrun.check.tables import NamedRow, unquoted
from rulesrun.ir.combo_model import ComboTable
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Filter, ListOf
from rulesrun.ir.things import Column, Combos
from rulesrun.ir.types import ABSENT, Type, Variable
from rulesrun.ir.values import ComboName, Constant, Either, Equal, Let, Matches, NoCombo, Read
from rulesrun.syntax import nodes
from rulesrun.syntax.cell_words import NO_NUMBER
from rulesrun.syntax.diagnostics import did_you_mean, mistake
from rulesrun.syntax.tree import Cell, Name
from rulesrun.syntax.words import fold, read_number

_FREE = (*NO_NUMBER, "0", "free")
# Spreadsheets list the parts with commas as often as with a plus.
_COMMA = re.compile(r'("[^"]*")|[,;](?!\s*longest\b)', re.IGNORECASE)
_ITEM = re.compile(r'\s*("[^"]*"|[^,;/]+)')
_NUMBER = re.compile(r"[+-]?[0-9][0-9.]*")


def declared_titles(decks: list[nodes.Deck]) -> dict[str, tuple[Name, bool]]:
    """Each such title, and whether it is of recipes."""
    traits = (t for d in decks for t in d.traits if isinstance(t, nodes.RecipesIn | nodes.ListsIn))
    return {n.key: (n, isinstance(t, nodes.RecipesIn)) for t in traits for n in t.columns}


def add_column(
    context: Context, title: Name, is_of_recipes: bool, own: dict[str, Cell], rows: list[NamedRow]
) -> None:
    """A card does not answer to the names in these cells."""
    if title.key not in own:
        hint = did_you_mean(title.text, own) or "Name one of the table's own columns."
        raise mistake(f"These cards have no `{title.text}` column.", title.span, hint)
    header, blank = own[title.key], _FREE if is_of_recipes else NO_NUMBER
    cells: dict[int, Cell] = {}
    values: list[int | None] = []
    for face, row in zip(context.rules.faces, rows, strict=True):
        cell = row.get(title.key)
        values.append(None)
        if cell and fold(cell.text) not in blank:
            values[-1] = name = context.symbol(cell.text, None, "combo").id
            cells.setdefault(name, cell)
            face.attributes[title.key] = str(cell.text)
    column = Column(header.text, header.span, Type.NAME, tuple(values))
    context.rules.columns[title.key] = context.mention(title.span, context.declare(column))
    (_add_recipes if is_of_recipes else _add_lists)(context, column, cells)


def ways_to_make(table: Combos, recipe: Expr, cards: Expr) -> Expr:
    """A blank recipe is made in one way, with no cards."""
    wanted, way = Read(Variable("", Type.NAME)), Variable("", Type.COMBO)
    ways = Filter(way, Matches(table, cards), Equal(ComboName(Read(way)), wanted))
    is_blank = Equal(wanted, Constant(ABSENT, Type.NAME))
    return Let(wanted.variable, recipe, Either(ListOf((NoCombo(),), Type.COMBOS), is_blank, ways))


def _add_recipes(context: Context, column: Column, cells: dict[int, Cell]) -> None:
    recipes = {}
    for name, cell in cells.items():
        needs = Cell(cell.span, _COMMA.sub(lambda found: found[1] or "+", cell.text))
        with context.recovering():
            recipes[name] = recipe_of(context, {"name": cell, "needs": needs})
    assert column.span
    table, tables = ComboTable(column.name, column.span, (*recipes.values(),)), context.rules.combos
    column.recipes = Combos(column.name, column.span, len(tables), table, (*recipes,), True)
    tables.append(column.recipes)


def _add_lists(context: Context, column: Column, cells: dict[int, Cell]) -> None:
    items = {
        name: [text.strip() for text in _ITEM.findall(cell.text) if text.strip()]
        for name, cell in cells.items()
    }
    are_numbers = any(_NUMBER.fullmatch(text) for texts in items.values() for text in texts)
    column.list_type = Type.NUMBERS if are_numbers else Type.NAMES
    for name, cell in cells.items():
        if re.search(r"[0-9],0[0-9]", cell.text):
            hint = "Write numbers without separators, and a space after each comma."
            raise mistake("This could be one large number, or a list.", cell.span, hint)
        column.lists[name] = tuple(
            read_number(text, cell.span)
            if are_numbers
            else context.symbol(unquoted(text), None, column.name).id
            for text in items[name]
        )
