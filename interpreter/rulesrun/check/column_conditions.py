"""Conditions on a column whose cells are more than they seem: `Y` or `1` for yes, or a list."""

from __future__ import annotations

from functools import reduce

from rulesrun.check.context import Context
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Contains, Fixed
from rulesrun.ir.reading import uses_chance
from rulesrun.ir.types import ABSENT, Type
from rulesrun.ir.values import ByFace, Constant, Equal, Evaluate, Or, Read, is_variable
from rulesrun.syntax import editions
from rulesrun.syntax.cell_words import answers_in, is_no
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Node
from rulesrun.syntax.words import as_written, fold


def as_yes_or_no(context: Context, value: Expr) -> Expr | None:
    """What a cell says, if every cell of its column says yes or no in some way."""
    cells = _cells_behind(value)
    if not cells or context.rules.edition == editions.FIRST:
        return None
    if value.type is Type.NUMBER:
        return Equal(value, Constant(1)) if cells <= {0, 1} else None
    words = _words(context, cells)
    answers = answers_in(words.values(), or_initials=True)
    if not answers:
        return None
    return _is_one_of(value, {cell for cell, word in words.items() if answers[word]})


def is_own_cell(card: Expr, value: Expr) -> bool:
    if not _cells_behind(value) or not isinstance(value, ByFace | Evaluate):
        return False
    owner = value.card if isinstance(value, ByFace) else value.given
    return isinstance(card, Read) and is_variable(owner, card.variable)


def check_own_column(context: Context, value: Expr, node: Node) -> None:
    """A card answers to every name in its own row, so `where kind` hardly asks anything."""
    cells = _cells_behind(value)
    if len(cells - {ABSENT}) < 2 or context.rules.edition == editions.FIRST:
        return
    names = [context.rules.symbols[cell].name for cell in sorted(cells - {ABSENT})]
    column, listed = node.span.text.strip("() "), ", ".join(f"`{name[:30]}`" for name in names[:4])
    message = f"`{column}` holds names ({listed}{', ...' * (len(names) > 4)}), not yes or no"
    hint = f"Ask for one, like `{column} is {as_written(names[0])}`"
    has_blanks = ABSENT in _column_behind(value)[:-1]
    if not has_blanks or any(is_no(fold(name)) for name in names):
        hint += ", or make every cell of the column a yes or a no."
        raise mistake(f"{message}, so this would hold whatever its cell says.", node.span, hint)
    message += ", so this holds for every card whose cell is filled in."
    hint += f". If any will do, write `{column} is not nothing`."
    context.misreadings.append((message, node.span, hint))


def compare_cell(context: Context, cell: Expr, other: Expr) -> Expr | None:
    """`CELL is OTHER`, where that means more than that the two are equal."""
    if other.type is Type.TRUTH and (says_yes := as_yes_or_no(context, cell)):
        return Equal(says_yes, other)
    return _includes(context, cell, other)


def _includes(context: Context, cell: Expr, name: Expr) -> Expr | None:
    """Whether a cell is or lists a name. None unless some cell of its column lists several."""
    cells = _cells_behind(cell)
    lists = {whole: context.listed_names[whole] for whole in cells & context.listed_names.keys()}
    if not lists or {cell.type, name.type} != {Type.NAME} or _cells_behind(name):
        return None
    if isinstance(name, Constant):
        wanted = name.value
        return _is_one_of(cell, {wanted, *(whole for whole in lists if wanted in lists[whole])})
    if not isinstance(cell, ByFace) or uses_chance(cell) or uses_chance(name):
        return None
    wholes, card = cell.table, cell.card
    tests: list[Expr] = [Equal(cell, name)]
    for place in range(max(map(len, lists.values()))):
        parts = tuple((*lists.get(whole, ())[place : place + 1], whole)[0] for whole in wholes)
        tests.append(Equal(ByFace(parts, card, Type.NAME), name))
    return reduce(Or, tests)


def is_cell_of_names(value: Expr) -> bool:
    return value.type is Type.NAME and bool(_cells_behind(value))


def _column_behind(value: Expr) -> tuple[int, ...]:
    """The column that this is a cell of, perhaps by way of a `define`. It ends with "no card"."""
    while isinstance(value, Evaluate):
        value = value.function.value
    return (
        value.table if isinstance(value, ByFace) and value.type in (Type.NAME, Type.NUMBER) else ()
    )


def _cells_behind(value: Expr) -> set[int]:
    return set(_column_behind(value))


def _words(context: Context, cells: set[int]) -> dict[int, str]:
    return {cell: fold(context.rules.symbols[cell].name) for cell in cells - {ABSENT}}


def _is_one_of(value: Expr, names: set[int]) -> Expr:
    if isinstance(value, ByFace):
        return ByFace(tuple(cell in names for cell in value.table), value.card, Type.TRUTH)
    return Contains(Fixed(tuple(sorted(names)), Type.NAMES), value)
