"""Writes the IR's expressions as Python.

The source is made only of operations.py's fixed text and of integers, which `_number` enforces,
so nothing that a designer wrote can become code.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from rulesrun.check.model import Counter, Rules, Zone
from rulesrun.check.typed import Expr, Variable, uses_chance
from rulesrun.lower.operations import LOOP_STATEMENTS, LOOPS, VALUES
from rulesrun.lower.optimise import Optimiser

Names = Mapping[Variable, str]
# For operations that may skip some of their arguments: the one that they never skip.
_ALWAYS_EVALUATED = {"and": 0, "or": 0, "either": 1, "between": 0, "first": 0, "top": 0}


class ExpressionWriter:
    def __init__(self, rules: Rules, slot_of: Callable[[Variable], str]) -> None:
        self.tables: dict[tuple[int, ...], str] = {}
        self._optimiser = Optimiser(rules)
        self._slot_of = slot_of
        self._names_made = 0

    def write(self, value: Any, names: Names, before: list[str] | None) -> str:
        """Loops that are sure to run are added to `before` as statements, which Python runs faster
        than comprehensions. That never reorders chance."""
        value = self._optimiser.optimise(value)
        if uses_chance(value):
            before = None
        return self._value(value, names, before)

    def _value(self, value: Any, names: Names, before: list[str] | None = None) -> str:
        if isinstance(value, Variable):
            return names.get(value) or self._slot_of(value)
        if isinstance(value, Zone | Counter):
            return _number(value.base)
        if isinstance(value, tuple):
            return self.tables.setdefault(value, f"T{len(self.tables)}")
        if not isinstance(value, Expr):
            return _number(value)
        op, args = value.op, value.args
        if op == "by_routine":
            cases = zip(args[1::2], args[2::2], strict=True)
            chain = (f"{self._value(e, names)} if fr[2] == {_number(r)} else " for r, e in cases)
            return f"({''.join(chain)}{self._value(args[0], names)})"
        if op == "of_event":
            return fill(VALUES[op], [self._value(args[0], names), self._value(args[1], {})])
        if op in LOOPS or op == "let":
            return self._binding(value, names, before)
        sure = _ALWAYS_EVALUATED.get(op)
        texts = [
            self._value(a, names, before if sure in (None, i) else None) for i, a in enumerate(args)
        ]
        return fill(VALUES[op], texts, self._fresh())

    def _binding(self, value: Expr, names: Names, before: list[str] | None) -> str:
        variable, source, *rest = value.args
        name, result = self._fresh(), self._fresh()
        inner, given = {**names, variable: name}, self._value(source, names, before)
        if before is not None and value.op == "let":
            before.append(f"{name} = {given}")
            return self._value(rest[0], inner, before)
        texts = [name, given, *(self._value(arg, inner) for arg in rest)]
        if before is None or value.op not in LOOP_STATEMENTS:
            return fill(VALUES[value.op], texts, result)
        before.append(fill(LOOP_STATEMENTS[value.op], texts, result))
        return result

    def _fresh(self) -> str:
        self._names_made += 1
        return f"t{self._names_made}"


def fill(template: str, args: list[str], fresh: str = "") -> str:
    each = "".join(f"{arg}, " for arg in args)
    starred = "".join(f"*{arg}, " for arg in args)
    return template.format(*args, t=fresh, each=each, starred=starred, rest=", ".join(args[1:]))


def _number(value: object) -> str:
    if not isinstance(value, int):
        raise TypeError(f"only integers may reach generated code, not {type(value)}")
    return f"({value:d})" if value < 0 else f"{value:d}"
