"""Conditions on a column whose cells are more than they seem: `Y` or `1` for yes, or a list."""

from __future__ import annotations

from functools import reduce

from rulesrun.check.context import Context
from rulesrun.check.typed import ABSENT, Expr, Type, constant, make, uses_chance
from rulesrun.syntax import editions
from rulesrun.syntax.cell_words import answers_in, is_no
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Node
from rulesrun.syntax.words import fold


def as_yes_or_no(context: Context, value: Expr) -> Expr | None:
    """What a cell says, if every cell of its column says yes or no in some way."""
    cells = _cells_behind(context, value)
    if not cells or context.rules.edition == editions.FIRST:
        return None
    if value.type is Type.NUMBER:
        return _truth("equal", value, constant(1)) if cells <= {0, 1} else None
    words = _words(context, cells)
    answers = answers_in(words.values(), or_initials=True)
    if not answers:
        return None
    return _is_one_of(value, {cell for cell, word in words.items() if answers[word]})


def is_own_cell(context: Context, card: Expr, value: Expr) -> bool:
    owner = value.args[-1] if _cells_behind(context, value) else None
    return isinstance(owner, Expr) and owner.op == "variable" and owner.args == card.args


def check_own_column(context: Context, value: Expr, node: Node) -> None:
    """A card answers to every name in its own row, so `where kind` hardly asks anything."""
    cells = _cells_behind(context, value)
    if len(cells - {ABSENT}) < 2 or context.rules.edition == editions.FIRST:
        return
    names = [context.rules.symbols[cell].name for cell in sorted(cells - {ABSENT})]
    column, listed = node.span.text.strip("() "), ", ".join(f"`{name[:30]}`" for name in names[:4])
    message = f"`{column}` holds names ({listed}{', ...' * (len(names) > 4)}), not yes or no"
    hint = f"Ask for one, like `{column} is {_written(names[0])}`"
    has_blanks = ABSENT in _column_behind(context, value)[:-1]
    if not has_blanks or any(is_no(fold(name)) for name in names):
        hint += ", or make every cell of the column a yes or a no."
        raise mistake(f"{message}, so this would hold whatever its cell says.", node.span, hint)
    message += ", so this holds for every card whose cell is filled in."
    hint += f". If any will do, write `{column} is not nothing`."
    context.misreadings.append((message, node.span, hint))


def compare_cell(context: Context, cell: Expr, other: Expr) -> Expr | None:
    """`CELL is OTHER`, where that means more than that the two are equal."""
    if other.type is Type.TRUTH and (says_yes := as_yes_or_no(context, cell)):
        return _truth("equal", says_yes, other)
    return _includes(context, cell, other)


def _includes(context: Context, cell: Expr, name: Expr) -> Expr | None:
    """Whether a cell is or lists a name. None unless some cell of its column lists several."""
    cells = _cells_behind(context, cell)
    lists = {whole: context.listed_names[whole] for whole in cells & context.listed_names.keys()}
    if not lists or {cell.type, name.type} != {Type.NAME} or _cells_behind(context, name):
        return None
    if name.op == "constant":
        wanted = name.args[0]
        return _is_one_of(cell, {wanted, *(whole for whole in lists if wanted in lists[whole])})
    if cell.op != "by_face" or uses_chance(cell) or uses_chance(name):
        return None
    wholes, card = cell.args
    tests = [_truth("equal", cell, name)]
    for place in range(max(map(len, lists.values()))):
        parts = tuple((*lists.get(whole, ())[place : place + 1], whole)[0] for whole in wholes)
        tests.append(_truth("equal", make("by_face", Type.NAME, parts, card), name))
    return reduce(lambda left, right: _truth("or", left, right), tests)


def is_cell_of_names(context: Context, value: Expr) -> bool:
    return value.type is Type.NAME and bool(_cells_behind(context, value))


def _column_behind(context: Context, value: Expr) -> tuple[int, ...]:
    """The column that this is a cell of, perhaps by way of a `define`. It ends with "no card"."""
    while value.op == "call":
        value = context.rules.functions[value.args[0]].value
    is_cell = value.op == "by_face" and value.type in (Type.NAME, Type.NUMBER)
    return tuple(value.args[0]) if is_cell else ()


def _cells_behind(context: Context, value: Expr) -> set[int]:
    return set(_column_behind(context, value))


def _words(context: Context, cells: set[int]) -> dict[int, str]:
    return {cell: fold(context.rules.symbols[cell].name) for cell in cells - {ABSENT}}


def _is_one_of(value: Expr, names: set[int]) -> Expr:
    if value.op == "by_face":
        return _truth("by_face", tuple(cell in names for cell in value.args[0]), value.args[1])
    return _truth("contains", make("table", Type.NAMES, tuple(sorted(names))), value)


def _truth(op: str, *args: object) -> Expr:
    return make(op, Type.TRUTH, *args)


def _written(name: str) -> str:
    return name if name.isalpha() else f'"{name}"'
