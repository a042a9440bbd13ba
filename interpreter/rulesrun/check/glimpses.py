"""Checks the part of some cards that is revealed or known: a column, or which have a value."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rulesrun.check.coercion import fit
from rulesrun.check.context import Scope
from rulesrun.check.lookup import Lookup
from rulesrun.ir.declaring import Expr
from rulesrun.ir.glimpses import ANY_NAME
from rulesrun.ir.things import Column, Counter
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import Constant
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Node, Value

_Check = Callable[[Value, Scope], Expr]


class Part(NamedTuple):
    """In the order of the operations' operands."""

    cards: Expr
    column: int
    value: Expr
    is_whole: bool


def column_of_cards(node: Value, lookup: Lookup, value: _Check, scope: Scope) -> Part | None:
    """`the colour of CARDS`, perhaps followed by a selection. None for anything else."""
    name, cards = _split(node)
    thing = lookup.context.values.get(name.key) if name else None
    if name and isinstance(thing, Counter) and thing.holder == "card":
        hint = "Everyone sees a counter, also on a face-down card, unless it is `not shown`."
        raise mistake(f"`{name.text}` is a counter, not a column.", name.span, hint)
    if not name or not isinstance(thing, Column):
        return None
    shown = fit(value(cards, scope), Type.CARDS, cards, f"`{name.text} of`")
    return Part(shown, _number_of(name, lookup), Constant(0), True)


def which_cards(node: nodes.WhichCards, lookup: Lookup, value: _Check, scope: Scope) -> Part:
    cards = fit(value(node.cards, scope), Type.CARDS, node.cards, "`which cards`")
    context, written, name = lookup.context, node.value, node.column
    if name is None and isinstance(written, Name) and written.key not in scope.variables:
        flag = context.values.get(written.key)
        if isinstance(flag, Column) and flag.type is Type.TRUTH:
            return Part(cards, _number_of(written, lookup), Constant(True, Type.TRUTH), False)
    column = context.lookup(name, Column, "column") if name else None
    type = column.type if column else Type.NAME
    if type is Type.NAME and isinstance(written, Name):
        wanted = lookup.pattern(written, scope)
    else:
        wanted = value(written, scope)
    if column is None and wanted.type is Type.NUMBER:
        numeric = (c.name for c in context.rules.columns.values() if c.type is Type.NUMBER)
        hint = f"Write `have {written.span.text} as their {next(numeric, 'COLUMN')}`."
        raise mistake("This does not say which column the number is in.", written.span, hint)
    wanted = fit(wanted, type, written, f"`{name.text}`" if name else "`which cards ... are`")
    if isinstance(wanted, Constant) and type is Type.NAME and wanted.value != ABSENT:
        _check_some_card_is(wanted.value, column, written, lookup)
    # A cell that lists several names has each of them.
    has_lists = column and type is Type.NAME and context.listed_names.keys() & column.values
    if name is None or has_lists:
        return Part(cards, ANY_NAME, wanted, False)
    return Part(cards, _number_of(name, lookup), wanted, False)


def _split(node: Value) -> tuple[Name | None, Value]:
    if isinstance(node, nodes.Property):
        return node.name, node.owner
    if isinstance(node, nodes.Selection):
        name, cards = _split(node.items)
        return name, replace(node, items=cards)
    return None, node


def _number_of(name: Name, lookup: Lookup) -> int:
    column = lookup.context.lookup(name, Column, "column")
    return [*lookup.context.rules.columns.values()].index(column)


def _check_some_card_is(name: int, column: Column | None, node: Node, lookup: Lookup) -> None:
    context, symbol = lookup.context, lookup.context.rules.symbols[name]
    if not symbol.faces:
        hint = "Name a card, a deck or a word in a card table."
        raise mistake(f"No card is a `{symbol.name}`.", node.span, hint)
    cells = [cell for cell in column.values if cell is not None] if column else []
    if column and not any(name in (cell, *context.listed_names.get(cell, ())) for cell in cells):
        hint = f"To ask of any column, write `are {node.span.text}`."
        raise mistake(f"No card has `{symbol.name}` as its `{column.name}`.", node.span, hint)
