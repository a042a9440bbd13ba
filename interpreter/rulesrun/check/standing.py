"""Checks standing effects that change a column or a definition.

Nothing is stored: whoever reads the value works it out, from the printed one and every effect.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import define, evolve, field, frozen

from rulesrun.check.affected import Affected, other_than_this
from rulesrun.check.card_blocks import CardBlocks, Placed
from rulesrun.check.column_conditions import as_yes_or_no
from rulesrun.check.components import add_counter
from rulesrun.check.context import Context, Definition, Scope, Usage
from rulesrun.check.expressions import Expressions
from rulesrun.check.lookup import column_of
from rulesrun.check.standpoints import Standpoint, all_of, by_halves, only_if
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Total
from rulesrun.ir.teaching import SHOWN_CARD
from rulesrun.ir.things import Column, Counter, Named
from rulesrun.ir.types import ME, Type, Variable
from rulesrun.ir.values import (
    NO,
    NOBODY,
    YES,
    Add,
    And,
    AtLeast,
    Constant,
    CounterOf,
    Divide,
    Either,
    Evaluate,
    Function,
    Let,
    Multiply,
    Not,
    Or,
    Read,
    Subtract,
)
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.tree import Name, Value, walk

_ZERO, _ONE = Constant(0), Constant(1)


@frozen(eq=False)
class _Change:
    """With no `amount`, it gives or takes a yes."""

    placed: Placed
    # None for a definition that is nobody's in particular.
    subject: Value | None
    name: Name
    is_loss: bool
    amount: Value | None = None
    scale: nodes.Scale | None = None

    @property
    def is_of_cost(self) -> bool:
        return isinstance(self.placed.line, nodes.CostsOtherwise)

    @property
    def is_setting(self) -> bool:
        return isinstance(self.placed.line, nodes.Becomes)

    @property
    def title(self) -> str:
        block, line = self.placed.block, self.placed.line.span.line
        return f"`{block.name.text}` (line {line})" if block else f"the `while` on line {line}"


@define
class StandingEffects:
    _expressions: Expressions
    _blocks: CardBlocks
    _changes: dict[Named, list[_Change]] = field(factory=dict)
    _extras: dict[Column, Counter] = field(factory=dict)
    _functions: dict[Column, Function] = field(factory=dict)
    # What is being checked, outermost first, and what tells its own lines from a definition's.
    _open: list[tuple[Named, _Change, Usage]] = field(factory=list)

    @property
    def _context(self) -> Context:
        return self._expressions.context

    def prepare(self, declarations: Iterable[nodes.Declaration]) -> None:
        """From now on, whatever reads a column or a definition gets its present value."""
        context = self._context
        for placed in self._blocks.rules:
            with context.recovering():
                for change in _changes_in(placed):
                    self._changes.setdefault(self._thing(change), []).append(change)
        for line in walk(tuple(declarations)):
            if isinstance(line, nodes.Adjusting) and isinstance(line.target, nodes.Property):
                with context.recovering():
                    self._keep_extra(line.target.name)
        self._warn_of_printed_readings()
        self._expressions.lookup.standing = self

    def finish(self) -> None:
        context = self._context
        for key, column in context.rules.columns.items():
            with context.recovering():
                if function := self.of_column(column, None, Scope()):
                    card = Read(SHOWN_CARD)
                    present = Evaluate(function, NOBODY, card)
                    context.rules.present_values[key] = self._printed(column, card), present

    def of_column(self, column: Column, name: Name | None, scope: Scope) -> Function | None:
        """What gives a card's present value. None if the printed one is wanted."""
        if column not in self._changes and column not in self._extras:
            return None
        if name and any(thing is column for thing, _, _ in self._open):
            thing, _, usage = self._open[-1]
            if thing is column and usage is scope.usage:
                return None
            raise self.circle(name) or RulesError()
        if column not in self._functions:
            self._functions[column] = self._column(column)
        return self._functions[column]

    def of_definition(
        self, definition: Definition, value: Expr, parameter: Variable | None, scope: Scope
    ) -> Expr:
        if definition not in self._changes:
            return value
        if parameter is None and any(change.subject for change in self._changes[definition]):
            scope.player(definition.declaration.span)
        elif parameter and parameter.type not in (Type.CARD, Type.PLAYER):
            return value
        return self._changed(definition, value, parameter or ME, scope.usage)

    def extra_behind(self, function: Function) -> Counter | None:
        """The counter that keeps what is added to a card's printed number."""
        columns = (column for column, own in self._functions.items() if own is function)
        return next(map(self._extras.get, columns), None)

    def circle(self, name: Name) -> RulesError | None:
        """None if no standing effect is being checked."""
        titles = list(dict.fromkeys(change.title for _, change, _ in self._open))
        if not titles:
            return None
        who = " and ".join(titles)
        message = (
            f"The standing effects of {who} feed each other without end, through `{name.text}`."
            if titles[1:]
            else f"The standing effect of {who} feeds itself without end, through `{name.text}`."
        )
        hint = "Let it rest on something that it doesn't change, such as a counter."
        return mistake(message, name.span, hint)

    def _thing(self, change: _Change) -> Named:
        context, name = self._context, change.name
        thing = context.values.get(name.key)
        if change.is_of_cost and not isinstance(thing, Column | Definition):
            hint = "Give the cards one, and pay it with: costs this card's cost from my mana"
            raise mistake("This needs a column called `cost`.", name.span, hint)
        if isinstance(thing, Definition) and len(thing.declaration.parameters or ()) > 1:
            message = f"`{name.text}` takes several values, so nothing can have more of it."
            raise mistake(message, name.span, "Change a definition of one card or player.")
        if isinstance(thing, Column | Definition):
            return context.mention(name.span, thing)
        if isinstance(thing, Counter):
            hint = f"Use `add` or `set` in a `when` rule. Or `define` what `{name.text}` goes into."
            message = f"`{name.text}` is a counter, and only a step can change a counter."
            raise mistake(message, name.span, hint)
        if name.key in context.symbols:
            hint = f"Give the cards a column called `{name.text}`, with yes for those that have it."
            raise mistake(f"`{name.text}` is a name, which a card keeps.", name.span, hint)
        known = (
            one.name for one in context.values.values() if isinstance(one, Column | Definition)
        )
        raise context.unknown(name, known, "column or definition")

    def _keep_extra(self, name: Name) -> None:
        context, column = self._context, self._context.values.get(name.key)
        if isinstance(column, Column) and column.type is Type.NUMBER and column not in self._extras:
            title = f"extra {column.name}"
            context.check_unused(title, name.span)
            self._extras[column] = add_counter(context, title, None, "card", _ZERO, True)

    def _warn_of_printed_readings(self) -> None:
        """All that has named a column so far is settled before the game starts."""
        context = self._context
        own = {change.name.span for changes in self._changes.values() for change in changes}
        for span, thing in context.rules.mentions.items():
            is_changed = thing in self._changes or thing in self._extras
            if is_changed and isinstance(thing, Column) and span not in (thing.span, *own):
                message = f"This reads the printed `{thing.name}`, whatever changes it in play."
                hint = "If the change should count, work this out in a `define`."
                context.misreadings.append((message, span, hint))

    def _printed(self, column: Column, card: Expr) -> Expr:
        value, changes = column_of(column, card), self._changes.get(column, [])
        if changes and not any(change.amount for change in changes):
            return as_yes_or_no(self._context, value) or value
        return value

    def _column(self, column: Column) -> Function:
        card, usage = Variable("", Type.CARD), Usage()
        value = self._printed(column, Read(card))
        if extra := self._extras.get(column):
            value = Add(value, CounterOf(extra, Read(card)))
        value = self._changed(column, value, card, usage)
        assert column.span
        return self._context.function(column.span, value, usage, card)

    def _changed(self, thing: Named, value: Expr, item: Variable, usage: Usage) -> Expr:
        changes = self._changes.get(thing, [])
        given: list[Expr] = []
        taken: list[Expr] = []
        for change in changes:
            self._open.append((thing, change, usage))
            try:
                with self._context.recovering():
                    if change.is_setting:
                        value = self._setting(change, value, item, usage)
                    else:
                        effect = self._effect(change, value.type, item, usage)
                        (taken if change.is_loss else given).append(effect)
            finally:
                self._open.pop()
        if value.type is Type.TRUTH:
            value = And(by_halves(Or, [value, *given]), Not(by_halves(Or, taken or [NO])))
        elif value.type is Type.NUMBER:
            value = Subtract(by_halves(Add, [value, *given]), by_halves(Add, taken or [_ZERO]))
        if value.type is Type.NUMBER and any(change.is_of_cost for change in changes):
            due = Read(Variable("", Type.NUMBER))
            value = Let(due.variable, value, only_if(AtLeast(due, _ZERO), due))
        if item is ME or value.type not in (Type.NUMBER, Type.TRUTH):
            return value
        return Either(value, AtLeast(Read(item), _ZERO), Constant(0, value.type))

    def _reach(
        self, change: _Change, item: Variable, usage: Usage
    ) -> tuple[Standpoint, Expr, Expr]:
        """For whom it holds, whether it then reaches the item, and a quick test to make first."""
        affected = Affected(self._expressions, self._blocks, change.placed, item, change.is_of_cost)
        where = affected.standpoint(change.subject, Scope(usage=usage))
        reaches = affected.reaches(change.subject, where) if change.subject else YES
        return where, reaches, affected.quick

    def _holds(self, change: _Change, item: Variable, usage: Usage) -> Expr:
        where, reaches, quick = self._reach(change, item, usage)
        # Stopping at the first would tell a viewer how an unseen hand is ordered.
        return all_of(quick, AtLeast(where.without_idle_me(reaches).total(_ONE, reaches), _ONE))

    def _setting(self, change: _Change, old: Expr, item: Variable, usage: Usage) -> Expr:
        assert change.amount
        if old.type not in (Type.NUMBER, Type.TRUTH):
            hint = "A standing effect changes a number, or a yes or no."
            raise mistake(f"`{change.name.text}` is {old.type.value}.", change.name.span, hint)
        scope = Scope(
            me=Read(item) if item.type is Type.PLAYER else None, it=Read(item), usage=usage
        )
        new = self._expressions.typed(change.amount, old.type, scope, "`becomes`")
        return Either(new, self._holds(change, item, usage), old)

    def _effect(self, change: _Change, type: Type, item: Variable, usage: Usage) -> Expr:
        """How much it gives or takes, or whether it does."""
        expressions, name = self._expressions, change.name
        if type is not (Type.NUMBER if change.amount else Type.TRUTH):
            hint = {
                Type.NUMBER: f"Say how much: get +1 {name.span.text}",
                Type.TRUTH: f"Write `get {name.span.text}` or `lose {name.span.text}`.",
            }.get(type, "A standing effect changes a number, or a yes or no.")
            raise mistake(f"`{name.text}` is {type.value}.", name.span, hint)
        if change.amount is None:
            return self._holds(change, item, usage)
        where, reaches, quick = self._reach(change, item, usage)
        scope = evolve(where.scope, it=Read(item))
        amount = expressions.typed(change.amount, Type.NUMBER, scope, "a standing effect")
        if change.scale:
            amount = Multiply(amount, self._count(change.scale, where.scope))
        where = where.without_idle_me(reaches, amount)
        return only_if(quick, where.total(amount, reaches))

    def _count(self, scale: nodes.Scale, scope: Scope) -> Expr:
        items, item = self._expressions.items(scale.source, scope, "`for each`")
        fits = self._expressions.conditions.fits(item, scale.noun, scope, is_counted=True) or YES
        if scale.other:
            fits = all_of(fits, other_than_this(Read(item), scale.other, scope))
        count = Total(item, items, only_if(fits, _ONE))
        return Divide(count, Constant(scale.per.value)) if scale.per else count


def _changes_in(placed: Placed) -> Iterator[_Change]:
    match line := placed.line:
        case nodes.Gets():
            for gain in line.gains:
                is_loss = bool(gain.sign and gain.sign.words == "-")
                yield _Change(placed, line.subject, gain.name, is_loss, gain.amount, line.scale)
        case nodes.Loses():
            yield from (_Change(placed, line.subject, name, True) for name in line.names)
        case nodes.Becomes(what=nodes.Property() as what):
            yield _Change(placed, what.owner, what.name, False, line.value)
        case nodes.Becomes(what=Name() as name):
            yield _Change(placed, None, name, False, line.value)
        case nodes.Becomes():
            hint = "Name a column or a definition, like: each player's hand-limit becomes 2"
            raise mistake("This can't become anything.", line.what.span, hint)
        case nodes.CostsOtherwise():
            cost, is_less = Name(line.word.span, "cost"), line.direction.words == "less"
            yield _Change(placed, line.subject, cost, is_less, line.amount, line.scale)
