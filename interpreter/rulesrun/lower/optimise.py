"""Makes expressions cheaper without changing their value or the line that an error points to.

Small definitions are written in place; whatever depends only on what one card is becomes a lookup
table; and whatever a loop would work out again for each item is worked out once, before it.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from rulesrun.check.coercion import is_present
from rulesrun.check.model import Rules
from rulesrun.check.typed import ME, NO, Expr, Type, Variable, constant, make, variables_in, walk
from rulesrun.lower.operations import LOOPS
from rulesrun.runtime.zones import FEW_CARDS

_INLINE_SIZE = 60
_ARITHMETIC: dict[str, Callable[..., int]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "equal": operator.eq,
    "at_least": operator.ge,
    "at_most": operator.le,
    "more_than": operator.gt,
    "less_than": operator.lt,
    "not": operator.not_,
    "and": lambda left, right: left and right,
    "or": lambda left, right: left or right,
    "either": lambda then, test, otherwise: then if test else otherwise,
}
# Operations that can't fail, change nothing and take no time to speak of.
_HARMLESS = frozenset(
    {*_ARITHMETIC, "constant", "variable", "zone", "counter", "cards", "by_face", "answers_to"}
    | {"card_name", "count", "top", "first", "players", "left", "right", "owner", "is_any"}
)


class Optimiser:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._has_few_cards = rules.card_count <= FEW_CARDS
        self._bodies: dict[int, Expr | None] = {}

    def optimise(self, value: Any) -> Any:
        return self._meter(_hoist(self._simplify(value, {})))

    def _simplify(self, value: Any, given: Mapping[Variable, Expr]) -> Any:
        if not isinstance(value, Expr):
            return value
        if value.op == "variable":
            return given.get(value.args[0], value)
        args = tuple(self._simplify(arg, given) for arg in value.args)
        if value.op in ("some_player", "some_card") and is_present(args[0]):
            return args[0]
        if value.op == "call" and (inlined := self._inline(*args)):
            return inlined
        if value.op in ("any", "all") and (unrolled := self._unroll(value.op, *args)):
            return unrolled
        if value.op == "can" and len(args[1]) == 1 and self._is_simple(args[1][0]):
            return make("is_possible", value.type, args[1][0], args[0])
        if value.op == "cards_of_players" and args[1].op == "table" and self._has_few_cards:
            piles = (make("cards", Type.CARDS, args[0] + seat) for seat in args[1].args[0])
            return make("concatenation", Type.CARDS, *piles)
        simpler = Expr(value.op, value.type, args)
        return _tabulate(simpler) if value.op in _ARITHMETIC else simpler

    def _unroll(self, op: str, player: Variable, items: Expr, test: Expr) -> Expr | None:
        """A simple test of every player is quicker written out for each seat."""
        parts = list(_parts(test))
        is_short = self._rules.players * len(parts) <= _INLINE_SIZE
        if items.op != "players" or not is_short or any(p.op not in _HARMLESS for p in parts):
            return None
        test = test if op == "any" else make("not", Type.TRUTH, test)
        found = NO
        for seat in (constant(seat, Type.PLAYER) for seat in range(self._rules.players)):
            is_in = make("contains", Type.TRUTH, items, seat)
            case = make("and", Type.TRUTH, self._simplify(test, {player: seat}), is_in)
            found = case if found is NO else make("or", Type.TRUTH, found, case)
        return found if op == "any" else make("not", Type.TRUTH, found)

    def _is_simple(self, number: int) -> bool:
        action = self._rules.routines[number]
        parts = (part for part in walk(action.heading) if isinstance(part, Expr))
        return not action.played and all(part.op not in ("can", "call", *LOOPS) for part in parts)

    def _meter(self, value: Any) -> Any:
        """Makes loops count their steps, except a plain one over few cards or the players."""
        if not isinstance(value, Expr):
            return value
        args = [self._meter(arg) for arg in value.args]
        if value.op in LOOPS:
            is_few = args[1].type in (Type.CARDS, Type.PLAYERS) and self._has_few_cards
            if not is_few or any(p.op in (*LOOPS, "call", "can") for p in _parts(args[2])):
                args[1] = make("metered", args[1].type, args[1])
        return Expr(value.op, value.type, tuple(args))

    def _inline(self, number: int, me: Expr, given: Expr | None = None) -> Expr | None:
        function = self._rules.functions[number]
        if number not in self._bodies:
            body = self._simplify(function.value, {})
            parts = list(_parts(body))
            is_safe = all(
                part.op in _HARMLESS or part.op in ("filter", "prefer", "contains")
                for part in parts
            )
            self._bodies[number] = body if is_safe and len(parts) <= _INLINE_SIZE else None
        if any(arg and arg.op not in ("variable", "constant") for arg in (me, given)):
            return None
        names = {ME: me} | ({function.parameter: given} if function.parameter and given else {})
        inlined: Expr | None = self._simplify(self._bodies[number], names)
        return inlined


def _parts(value: Expr) -> Iterator[Expr]:
    yield value
    for arg in value.args:
        if isinstance(arg, Expr):
            yield from _parts(arg)


def _tabulate(value: Expr) -> Expr:
    args = [arg if isinstance(arg, Expr) else constant(arg) for arg in value.args]
    if value.op == "either" and args[1].op == "constant":
        return args[0] if args[1].args[0] else args[2]
    lookups = [arg for arg in args if arg.op != "constant"]
    if not lookups or any(a.op != "by_face" or a.args[1].op != "variable" for a in lookups):
        return value
    if len({lookup.args[1].args[0] for lookup in lookups}) > 1:
        return value
    size = len(lookups[0].args[0])
    columns = [(arg.args[0],) * size if arg.op == "constant" else arg.args[0] for arg in args]
    table = tuple(map(_ARITHMETIC[value.op], *columns))
    return make("by_face", value.type, table, lookups[0].args[1])


def _hoist(value: Any) -> Any:
    if not isinstance(value, Expr):
        return value
    args = [_hoist(arg) for arg in value.args]
    hoisted: list[tuple[Variable, Expr]] = []
    if value.op in LOOPS:
        args[2] = _without_invariants(args[2], {args[0]}, hoisted)
    result = Expr(value.op, value.type, tuple(args))
    if value.op == "prefer" and args[2].op == "or":
        # A test of `this or that`, where one side is the same for every item, may need no loop.
        for fixed, other in (args[2].args, reversed(args[2].args)):
            if _is_invariant(fixed, {args[0]}) and all(p.op in _HARMLESS for p in _parts(other)):
                result = make("prefer_unless", value.type, *args[:2], other, fixed)
    for variable, invariant in hoisted:
        result = make("let", value.type, variable, invariant, result)
    return result


def _is_invariant(value: Expr, bound: set[Variable]) -> bool:
    return not bound & variables_in(value) and all(p.op in _HARMLESS for p in _parts(value))


def _without_invariants(
    value: Any, bound: set[Variable], found: list[tuple[Variable, Expr]]
) -> Any:
    if not isinstance(value, Expr) or value.op in (*LOOPS, "let", "of_event"):
        return value
    is_worth_it = any(p.op in ("by_face", "top", "first", "count", "owner") for p in _parts(value))
    if is_worth_it and _is_invariant(value, bound):
        found.append((Variable("", value.type), value))
        return found[-1][0].value
    args = tuple(_without_invariants(arg, bound, found) for arg in value.args)
    return Expr(value.op, value.type, args)
