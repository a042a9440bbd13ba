"""Makes expressions cheaper without changing their value or the line that an error points to.

Small definitions are written in place; whatever depends only on what one card is becomes a lookup
table; and whatever a loop would work out again for each item is worked out once, before it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import replace

from rulesrun.ir import lists, values
from rulesrun.ir.declaring import Expr, Trait, has_trait, walk
from rulesrun.ir.lists import Filter, Frozen, Loop, Metered, Prefer
from rulesrun.ir.reading import uses_any, variables_in
from rulesrun.ir.rules import Rules
from rulesrun.ir.types import ITEM_OF, ME, Type, Variable
from rulesrun.ir.values import (
    ByFace,
    Constant,
    Either,
    Evaluate,
    Function,
    Let,
    Not,
    Or,
    Read,
    Some,
    is_present,
    is_variable,
)
from rulesrun.lower.control import OptionsOf
from rulesrun.syntax import limits

# In a game with no more cards than this, going through a pile is too quick to count as steps.
FEW_CARDS = 120
_INLINE_SIZE = 60
_HARM = Trait.MAY_FAULT | Trait.USES_CHANCE | Trait.IS_COSTLY
_ARITHMETIC: dict[type[Expr], Callable[..., int]] = {
    values.Add: operator.add,
    values.Subtract: operator.sub,
    values.Equal: operator.eq,
    values.AtLeast: operator.ge,
    values.AtMost: operator.le,
    values.MoreThan: operator.gt,
    values.LessThan: operator.lt,
    values.Not: operator.not_,
    values.And: lambda left, right: left and right,
    values.Or: lambda left, right: left or right,
    values.Either: lambda then, test, otherwise: then if test else otherwise,
}


def bounded(value: Expr) -> Expr:
    """Sums are checked when they are stored or passed on, which keeps them within 64 bits."""
    may_grow = any(isinstance(p, values.Add | values.Subtract | Evaluate) for p in walk(value))
    is_checked = isinstance(value, values.Bounded | values.Multiply | lists.Total | lists.Count)
    return (
        values.Bounded(value)
        if value.type is Type.NUMBER and may_grow and not is_checked
        else value
    )


class Optimiser:
    def __init__(self, rules: Rules, can_lose_players: bool) -> None:
        self._routines = rules.routines
        self._can_lose_players = can_lose_players
        self._has_few_cards = rules.card_count <= FEW_CARDS
        self._bodies: dict[Function, Expr | None] = {}

    def optimise(self, value: Expr) -> Expr:
        if isinstance(value, Read | Constant):
            return value
        return self._meter(_hoist(self._simplify(value, {})))

    def _simplify(self, value: Expr, given: Mapping[Variable, Expr]) -> Expr:
        if isinstance(value, Read):
            return given.get(value.variable, value)
        if isinstance(value, Constant):
            return value
        value = value.rewritten(lambda operand: self._simplify(operand, given))
        match value:
            case Some() if is_present(value.value):
                return value.value
            case Not(test=Constant(value=truth)):
                return Constant(not truth, Type.TRUTH)
            case Not(test=Not(test=test)):
                return test
            # Only a pile ever changes.
            case Frozen() if value.type is not Type.CARDS or not value.items.traits & Trait.IS_LIVE:
                return value.items
            case lists.Contains(items=values.Players(), item=player) if self._is_always_in(player):
                return values.YES
            case values.And(left=Constant(value=True)):
                return value.right
            case values.And(right=Constant(value=True)):
                return value.left
            case values.Can(actions=[action]) if self._is_simple(action):
                return lists.IsAny(OptionsOf(action, value.player))
            case lists.Total() if not self._is_small(value):
                return values.Bounded(value)
            case lists.ListOf(type=Type.NUMBERS):
                return value.rewritten(bounded)
            case Evaluate():
                return self._inline(value) or replace(value, given=bounded(value.given))
        return _tabulate(value) if type(value) in _ARITHMETIC else value

    def _is_small(self, total: lists.Total) -> bool:
        """Whether it can't pass the limit on numbers, however many cards it adds up."""
        return (
            isinstance(total.each, ByFace)
            and max(map(abs, total.each.table)) * limits.LIST_LENGTH <= limits.NUMBER
        )

    def _is_always_in(self, player: Expr) -> bool:
        return not self._can_lose_players and is_present(player) and not is_variable(player, ME)

    def _is_simple(self, number: int) -> bool:
        """Whether an action needs no card, has no choices, and does not ask about another."""
        action = self._routines[number]
        return (
            not action.played and not action.choices and not uses_any((values.Can,), action.heading)
        )

    def _meter(self, value: Expr) -> Expr:
        """Makes loops count their steps, except a plain one over few cards or the players."""
        if isinstance(value, Read | Constant):
            return value
        value = value.rewritten(self._meter)
        if not isinstance(value, Loop):
            return value
        is_few = value.items.type in (Type.CARDS, Type.PLAYERS) and self._has_few_cards
        if is_few and not any(
            isinstance(p, Loop | Evaluate | values.Can | OptionsOf) for p in walk(value.each)
        ):
            return value
        items = value.items
        return value.rewritten(lambda part: Metered(part) if part is items else part)

    def _inline(self, call: Evaluate) -> Expr | None:
        function = call.function
        if function not in self._bodies:
            body = self._simplify(function.value, {})
            parts = list(walk(body))
            is_plain = all(isinstance(p, Filter | Prefer) or not isinstance(p, Loop) for p in parts)
            is_safe = is_plain and not has_trait(body, _HARM) and len(parts) <= _INLINE_SIZE
            self._bodies[function] = body if is_safe else None
        inlined = self._bodies[function]
        if not inlined or not all(isinstance(part, Read | Constant) for part in call.operands()):
            return None
        names = {ME: call.me} | ({function.parameter: call.given} if function.parameter else {})
        return self._simplify(inlined, names)


def _tabulate(value: Expr) -> Expr:
    if isinstance(value, Either) and isinstance(value.test, Constant):
        return value.then if value.test.value else value.otherwise
    operands = list(value.operands())
    lookups = [
        part for part in operands if isinstance(part, ByFace) and isinstance(part.card, Read)
    ]
    if not lookups or not all(isinstance(part, Constant) or part in lookups for part in operands):
        return value
    if len(variables_in(lookups)) > 1:
        return value
    size = len(lookups[0].table)
    columns = [
        (part.value,) * size if isinstance(part, Constant) else lookups[lookups.index(part)].table
        for part in operands
        if isinstance(part, Constant | ByFace)
    ]
    table = tuple(map(_ARITHMETIC[type(value)], *columns))
    return (
        value
        if max(map(abs, table)) > limits.NUMBER
        else ByFace(table, lookups[0].card, value.type)
    )


def _hoist(value: Expr) -> Expr:
    if isinstance(value, Read | Constant):
        return value
    value = value.rewritten(_hoist)
    if not isinstance(value, Loop):
        return value
    hoisted: list[tuple[Variable, Expr]] = []
    each, item = value.each, value.item
    lighter = _without_invariants(each, item, hoisted)
    result: Expr = value.rewritten(lambda part: lighter if part is each else part)
    if isinstance(value, Prefer) and isinstance(lighter, Or) and _is_harmless(lighter):
        # A test of `this or that`, where one side is the same for every item, may need no loop.
        for fixed, other in ((lighter.left, lighter.right), (lighter.right, lighter.left)):
            if item not in variables_in(fixed):
                items = Read(Variable("", value.type))
                result = Let(
                    items.variable, value.items, Either(items, fixed, Prefer(item, items, other))
                )
    for variable, invariant in hoisted:
        result = Let(variable, invariant, result)
    return result


def _is_harmless(value: Expr) -> bool:
    """It can't fail, changes nothing and takes no time to speak of."""
    return not any(part.traits & _HARM or isinstance(part, Loop) for part in walk(value))


def _without_invariants(value: Expr, item: Variable, found: list[tuple[Variable, Expr]]) -> Expr:
    if isinstance(value, Read | Constant | Loop | Let):
        return value
    if value.type not in ITEM_OF and item not in variables_in(value) and _is_harmless(value):
        found.append((Variable("", value.type, may_be_absent=True), value))
        return Read(found[-1][0])
    return value.rewritten(lambda part: _without_invariants(part, item, found))
