"""Checks `totalling` in a choice, and `that total` after `has`."""

from __future__ import annotations

from rulesrun.check.coercion import fit
from rulesrun.check.context import Definition, Scope
from rulesrun.check.lookup import Lookup
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Map
from rulesrun.ir.totals import AT_LEAST, AT_MOST, EXACTLY, CanTotal
from rulesrun.ir.types import Type, Variable
from rulesrun.ir.values import Add, Constant, Read
from rulesrun.syntax import limits, nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Value

# Each as a bound that takes in its end, and what is added to the total to make it so.
_BOUNDS: dict[nodes.Bound, tuple[int, int]] = {
    "at least": (AT_LEAST, 0),
    "more than": (AT_LEAST, 1),
    "at most": (AT_MOST, 0),
    "less than": (AT_MOST, -1),
}


def can_total(
    lookup: Lookup, cards: Expr, amount: nodes.Amount | None, total: nodes.Total, scope: Scope
) -> CanTotal:
    """Whether that many of the cards, or else one or more, can make the total."""

    def number_of(node: Value | None, default: int) -> Expr:
        if node is None:
            return Constant(default)
        return fit(lookup.check_value(node, scope), Type.NUMBER, node, "a total")

    least = number_of(amount.least, 0) if amount else Constant(1)
    most = number_of(amount.most if amount else None, limits.LIST_LENGTH)
    number = number_of(total.amount, 0)
    card, name = Variable("", Type.CARD), what_is_added(lookup, total)
    each = lookup.property(name, Read(card), name, scope)
    amounts = Map(card, cards, fit(each, Type.NUMBER, name, "a total"))
    bound, step = _BOUNDS[total.bound.words] if total.bound else (EXACTLY, 0)
    return CanTotal(
        amounts, least, most, bound, Add(number, Constant(step)) if step else number, name.text
    )


def what_is_added(lookup: Lookup, total: nodes.Total) -> Name:
    """In `totalling the card's pips`, it is pips."""
    name = total.unit or (total.amount.name if isinstance(total.amount, nodes.Property) else None)
    thing = name and lookup.context.values.get(name.key)
    is_of_one = isinstance(thing, Definition) and thing.declaration.parameter
    if name and (is_of_one or lookup.holds(Type.CARD, name)):
        return name
    if name and total.unit and not thing:
        columns = (column.name for column in lookup.context.rules.columns.values())
        raise lookup.context.unknown(name, columns, "column")
    hint = f"Name a column of the cards after it, like: {total.amount.span.text} in value"
    raise mistake("A total of what?", total.span, hint)
