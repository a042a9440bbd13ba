"""What an action's heading comes to: when it is possible, its options, and its price."""

from __future__ import annotations

from rulesrun.engine import tables
from rulesrun.engine.records import PAID
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import AnyOf, Count, Filter, Fixed, ListOf, Without
from rulesrun.ir.reading import variables_in
from rulesrun.ir.steps import Choose, Cost, Require, Routine
from rulesrun.ir.types import CARD, ME, Type
from rulesrun.ir.values import (
    YES,
    Add,
    And,
    AtLeast,
    AtMost,
    Constant,
    CounterOf,
    Either,
    Equal,
    Not,
    Or,
    Read,
)
from rulesrun.lower.asking import as_cards, kind_of
from rulesrun.lower.control import MODE, Budget

_ZERO = Constant(0)


def first_options(routine: Routine) -> tuple[int, Expr]:
    """The kind of an action's first choice, and the values of it that lead to no dead end."""
    first = next(iter(routine.choices), None)
    if first is None or first.least or first.may_find_none:
        kind, options, before = tables.NO_CHOICE, Fixed((0,), Type.NUMBERS), _possible(routine, 0)
        return kind, Either(options, before, ListOf((), options.type))
    found, before = candidates(routine, first), _possible(routine, 0, routine.heading.index(first))
    return kind_of(first.source), Either(found, before, ListOf((), found.type))


def both(first: Expr, second: Expr) -> Expr:
    return first if second is YES else And(first, second)


def source_of(routine: Routine, choice: Choose) -> Expr:
    """A choice's options, less the action's own card and those already given up for it."""
    source = choice.source
    if source.type in (Type.CARDS, Type.TARGETS):
        earlier = routine.choices[: routine.choices.index(choice)]
        spent = [c.variable for c in earlier if c.into and not c.least]
        for cards in filter(None, map(as_cards, spent + [CARD] * bool(routine.played))):
            source = Without(source, cards)
    return source


def candidates(routine: Routine, choice: Choose) -> Expr:
    source, rest = source_of(routine, choice), _possible(routine, routine.heading.index(choice) + 1)
    return source if choice.least or rest is YES else Filter(choice.variable, source, rest)


def has_enough(options: Expr, choice: Choose) -> Expr:
    if choice.total:
        return choice.total.among(options)
    return AtLeast(Count(options), choice.least or Constant(1))


def costs(routine: Routine) -> tuple[Expr, list[tuple[Cost, CounterOf, Expr]]]:
    """What it takes from the budget of actions, and from each counter."""
    budget: Expr = Constant(1)
    others: list[tuple[Cost, CounterOf, Expr]] = []
    for cost in (line for line in routine.heading if isinstance(line, Cost)):
        if cost.counter:
            others.append((cost, cost.counter, Either(cost.amount, cost.condition, _ZERO)))
        else:
            budget = Either(cost.amount, cost.condition, budget)
    return budget, others


def _possible(routine: Routine, start: int, end: int | None = None) -> Expr:
    """Whether these lines of the heading can all be met, given the choices before them."""
    possible = _affordable(routine) if end is None else YES
    for line in reversed(routine.heading[start:end]):
        if isinstance(line, Require):
            possible = both(line.condition, possible)
        elif isinstance(line, Choose) and line.may_find_none:
            possible = _regardless_of_choices(routine, routine.heading.index(line))
        elif isinstance(line, Choose) and line.least:
            possible = both(has_enough(source_of(routine, line), line), possible)
        elif isinstance(line, Choose):
            possible = AnyOf(line.variable, source_of(routine, line), possible)
    return possible


def _regardless_of_choices(routine: Routine, start: int) -> Expr:
    """The conditions and costs that hold even when these choices are never made."""
    lines = routine.heading[start:]
    unmade = {line.variable for line in lines if isinstance(line, Choose)}
    tests = [line.condition for line in lines if isinstance(line, Require)]
    possible: Expr = YES
    for test in (*tests, _affordable(routine)):
        if not unmade & variables_in(test):
            possible = both(test, possible)
    return possible


def _affordable(routine: Routine) -> Expr:
    budget, others = costs(routine)
    affordable: Expr = YES
    for _, purse, _ in others:
        due: Expr = _ZERO
        for _, other, amount in others:
            if other.counter is purse.counter:
                due = Add(due, Either(amount, Equal(other.holder, purse.holder), _ZERO))
        affordable = both(Or(AtMost(due, _ZERO), AtLeast(purse, due)), affordable)
    if not isinstance(budget, Constant):
        is_free = Not(Equal(Read(MODE), Constant(PAID)))
        affordable = both(Or(is_free, AtMost(budget, Budget(Read(ME)))), affordable)
    return affordable
