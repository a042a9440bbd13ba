"""Works out for whom a rule holds: for which players as `me`, and which cards as `this`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce

from attrs import evolve, frozen

from rulesrun.check.card_blocks import CardBlock
from rulesrun.check.context import Context, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.ir.declaring import Block, Expr
from rulesrun.ir.lists import AnyOf, Filter, Frozen, Total
from rulesrun.ir.reading import variables_in
from rulesrun.ir.steps import Assign, ForEach, If, Labelled, Leave
from rulesrun.ir.types import ITEM_OF, Type, Variable
from rulesrun.ir.values import YES, And, ByFace, Constant, Either, Let, Read
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.tree import Name, Value

THIS = "this"


@frozen
class Binding:
    """`variable` is each item of a list that `fits`, or else the one value."""

    variable: Variable
    source: Expr
    fits: Expr = YES

    @property
    def is_loop(self) -> bool:
        return self.source.type in ITEM_OF


@frozen
class Standpoint:
    """A rule holds once for each way of binding its names that passes `test`."""

    scope: Scope
    bindings: tuple[Binding, ...] = ()
    test: Expr = YES
    # The pile that `this is in`, as it was written.
    place: Expr | None = None

    def with_me(self, source: Expr) -> Standpoint:
        me = Variable("me", Type.PLAYER)
        bindings = (*self.bindings, Binding(me, source))
        return evolve(self, scope=evolve(self.scope, me=Read(me)), bindings=bindings)

    def with_item(self, item: Variable, source: Expr, fits: Expr = YES) -> Standpoint:
        bindings = (*self.bindings, Binding(item, source, fits))
        return evolve(self, scope=self.scope.binding(item), bindings=bindings)

    def with_copies(
        self, expressions: Expressions, block: CardBlock, tests: Sequence[Value], rule: Span
    ) -> Standpoint:
        """`this` is each copy of the block's cards, in the place that the tests name."""
        written = place_of(THIS, tests)
        if written is None:
            hint = "Put it under a line like: while this is in my field"
            raise mistake("Nothing says where the card must be for this to hold.", rule, hint)
        this = Variable(THIS, Type.CARD)
        cards = expressions.typed(written, Type.CARDS, self.scope, "`is in`")
        fits = is_among(expressions.context, block.faces, Read(this))
        return evolve(self.with_item(this, cards, fits), place=cards)

    def tested(self, expressions: Expressions, tests: Iterable[Value], who: str) -> Standpoint:
        checked = (expressions.typed(test, Type.TRUTH, self.scope, who) for test in tests)
        return evolve(self, test=all_of(self.test, *checked))

    def without_idle_me(self, *values: Expr, otherwise: Expr | None = None) -> Standpoint:
        """A rule that never speaks of `me` holds once, and not once for each player."""
        me = self.scope.me
        used = variables_in([self.test, *values, *(one.source for one in self.bindings)])
        if not isinstance(me, Read) or me.variable in used:
            return self
        bindings = tuple(one for one in self.bindings if one.variable is not me.variable)
        return evolve(self, scope=evolve(self.scope, me=otherwise), bindings=bindings)

    def holds(self, also: Expr = YES) -> Expr:
        found = all_of(also, self.test)
        for one in reversed(self.bindings):
            found = (AnyOf if one.is_loop else Let)(
                one.variable, one.source, all_of(one.fits, found)
            )
        return found

    def total(self, amount: Expr, also: Expr) -> Expr:
        found = only_if(all_of(also, self.test), amount)
        for one in reversed(self.bindings):
            found = (Total if one.is_loop else Let)(
                one.variable, one.source, only_if(one.fits, found)
            )
        return found

    def run(self, span: Span, body: Block, is_once: bool) -> Block:
        """Runs it for each, or for the first, if the test still holds when its turn comes."""
        if not any(one.is_loop for one in self.bindings):
            return self._around(span, body, is_sifted=False)
        done = object()
        body = (If(span, self.test, (*body, *[Leave(span, done)] * is_once)),)
        return (Labelled(span, done, self._around(span, body, is_sifted=False)),)

    def for_all(self, span: Span, body: Block) -> Block:
        """Runs it for each that the test holds for now."""
        return self._around(span, body, is_sifted=True)

    def _around(self, span: Span, body: Block, is_sifted: bool) -> Block:
        for index, one in reversed(list(enumerate(self.bindings))):
            if not one.is_loop:
                body = (Assign(span, Read(one.variable), one.source), *body)
                continue
            rest = evolve(self, bindings=self.bindings[index + 1 :]).holds() if is_sifted else YES
            items = Frozen(Filter(one.variable, one.source, all_of(one.fits, rest)))
            body = (ForEach(span, one.variable, items, body),)
        return body


def all_of(*tests: Expr) -> Expr:
    return reduce(And, [test for test in tests if test is not YES] or [YES])


def by_halves(join: Callable[[Expr, Expr], Expr], values: list[Expr]) -> Expr:
    """Joins them all, where there may be too many to nest one within another."""
    half = len(values) // 2
    if not half:
        return values[0]
    return join(by_halves(join, values[:half]), by_halves(join, values[half:]))


def only_if(test: Expr, amount: Expr) -> Expr:
    return amount if test is YES else Either(amount, test, Constant(0))


def is_among(context: Context, faces: frozenset[int], card: Expr) -> Expr:
    numbers = range(len(context.rules.faces) + 1)
    return ByFace(tuple(face in faces for face in numbers), card, Type.TRUTH)


def is_this(node: object) -> bool:
    return isinstance(node, Name) and node.key == THIS


def place_of(subject: str, tests: Iterable[Value]) -> Value | None:
    """The pile of the first `SUBJECT is in PILE` that must hold for all these tests to."""
    for test in _conjuncts(tests):
        if isinstance(test, nodes.IsIn) and not test.negated:
            who = test.subject
            key = who.key if isinstance(who, Name) else "it" if isinstance(who, nodes.It) else ""
            if key == subject:
                return test.items
    return None


def _conjuncts(tests: Iterable[Value]) -> Iterator[Value]:
    for test in tests:
        if isinstance(test, nodes.And):
            yield from _conjuncts([test.left, test.right])
        else:
            yield from _conjuncts([test.inner]) if isinstance(test, nodes.Group) else [test]
