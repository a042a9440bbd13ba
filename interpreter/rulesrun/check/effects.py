"""Checks the one-line steps that change the table."""

from __future__ import annotations

import re
from typing import Any, TypeVar

from attrs import evolve

from rulesrun.check.coercion import fit, misfit, present, snapshot
from rulesrun.check.context import Context, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.ir.declaring import Expr, Statement
from rulesrun.ir.effects import (
    IN_ORDER,
    MY_NEXT_TURN,
    PLAINLY,
    TURN_ENDS,
    BringBack,
    Cancel,
    Deal,
    Eliminate,
    ExtraTurn,
    HideOrder,
    Insert,
    Move,
    MoveUnder,
    PassRound,
    Redirect,
    RestoreLater,
    Reveal,
    RevealThat,
    Reverse,
    Say,
    Shuffle,
    Skip,
    SubtractLater,
    SwapCards,
    SwapZones,
    Take,
)
from rulesrun.ir.lists import Count, Fixed, Map, Top
from rulesrun.ir.reading import uses_chance
from rulesrun.ir.rules import Template
from rulesrun.ir.steps import TURN, Assign, Choose, Draw
from rulesrun.ir.types import ABSENT, IT, Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    Add,
    CardsIn,
    Constant,
    CounterOf,
    DetailOf,
    Players,
    Read,
    SlotOf,
    Some,
    Subtract,
    ZoneOf,
)
from rulesrun.syntax import editions
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.parser import parse_fragment
from rulesrun.syntax.tree import Amount, Name, Node, Number, Operation, Phrase, Property, Text

_ANY = Constant(ABSENT, Type.NAME)
Steps = list[Statement]
_Place = TypeVar("_Place", bound=Expr)


def refuse_trailing_if(value: Node) -> None:
    if isinstance(value, Operation) and value.operator == "conditional" and not value.operands[2]:
        raise mistake(
            "This line would run even when its `if` is not so.",
            value.span,
            "To run it only then, put the `if` first: if TEST: STEP. Or add `otherwise VALUE`.",
        )


def _found_once(span: Span, target: _Place) -> tuple[Steps, _Place]:
    """Settles whose counter or zone it is, if chance decides that."""
    settled = target
    if not isinstance(target, CounterOf | ZoneOf) or not uses_chance(target):
        return [], target
    (whose,) = target.operands()
    holder = Read(Variable("", whose.type))
    return [Assign(span, holder, whose)], settled.rewritten(lambda _: holder)


def _is_event_number(value: DetailOf) -> bool:
    """Whether this is `its amount`: a number that a pending action was given or chose."""
    return all(isinstance(c, Read) and c.type is Type.NUMBER for c in value.detail.cases.values())


class Effects:
    """A method for each verb, given the line's span, its scope and its parts."""

    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context = context
        self._expressions = expressions
        self._typed = expressions.typed
        self._value = expressions.value

    def move(
        self, span: Span, scope: Scope, what: Node, place: Node, any_order: Node | None
    ) -> Steps:
        moved = self._value(what, scope)
        cards = fit(moved, Type.CARDS, what, "`move`")
        if any_order is None:
            return self._put(span, scope, moved, cards, place)
        me, given = scope.player(any_order.span, "`in any order`"), Read(Variable("", Type.CARDS))
        ordered, count = Variable("card", Type.CARDS), Count(given)
        return [
            Assign(span, given, snapshot(cards)),
            Choose(span, ordered, me, given, count, count, is_ordering=True),
            *self._put(span, scope, Read(ordered), Read(ordered), place),
            HideOrder(span, Read(ordered), me),
        ]

    def _put(self, span: Span, scope: Scope, moved: Expr, cards: Expr, place: Node) -> Steps:
        if isinstance(place, Operation) and place.operator == "position":
            position, pile = place.operands
            depth = self._typed(position, Type.NUMBER, scope, "`position`")
            chooser = NOBODY if isinstance(depth, Constant) else scope.me_or_nobody
            return [Insert(span, cards, self._zone(pile, scope), depth, chooser)]
        is_end = isinstance(place, Property) and not self._context.is_taken(place.name.text)
        if is_end and isinstance(place, Property) and place.name.key == "bottom":
            return [MoveUnder(span, cards, self._zone(place.owner, scope))]
        if is_end and isinstance(place, Property) and place.name.key == "top":
            place = place.owner
        zone = self._zone(place, scope)
        if isinstance(moved, Top) and isinstance(moved.items, CardsIn):
            # The top of an empty pile has that pile's stated result.
            return [Take(span, Constant(1), _ANY, moved.items.place, zone)]
        is_ordered = isinstance(cards, Read) and not cards.variable.may_be_absent
        return [Move(span, cards, zone, IN_ORDER if is_ordered else PLAINLY)]

    def move_some(self, span: Span, scope: Scope, *parts: Node) -> Steps:
        return [Take(span, *self._taking(scope, "`move`", *parts))]

    def deal(self, span: Span, scope: Scope, *parts: Node) -> Steps:
        lifted = scope.lifted
        assert lifted
        count, eligible, source = self._taken(scope, "`deal`", *parts[:-1])
        is_from_one_pile = lifted.variable is None
        into = self._zone(parts[-1], scope)
        if not (
            lifted.variable and lifted.players and lifted.quantifier == "each" and is_from_one_pile
        ):
            return [Take(span, count, eligible, source, into)]
        zones = Map(lifted.variable, lifted.players, into)
        lifted.variable = None
        return [Deal(span, count, eligible, source, zones)]

    def draw(self, span: Span, scope: Scope, amount: Amount, *parts: Any) -> Steps:
        *places, name = parts
        count, eligible, source, into = self._taking(scope, "`draw`", amount, *places)
        type = (
            Type.CARD
            if isinstance(amount.least, Number) and amount.least.value == 1
            else Type.CARDS
        )
        drawn = name and self._context.variable(name, type, may_be_absent=True)
        if scope.is_at_once and isinstance(source, ZoneOf) and not source.zone.is_personal:
            message = "Players can't all draw from one pile at the same moment."
            raise mistake(message, span, "Deal the cards on a line before `each player at once`.")
        find: Steps = []
        if self._context.rules.edition != editions.FIRST:
            (whence, source), (whither, into) = _found_once(span, source), _found_once(span, into)
            find = [*whence, *whither]
        player = scope.player(span, "`draw`")
        return [*find, Draw(span, player, count, eligible, source, into, drawn)]

    def pass_(self, span: Span, scope: Scope, name: Name, recipient: Node) -> Steps:
        giver = Variable("", Type.PLAYER)
        zone = self._expressions.lookup.property(name, Read(giver), name, scope)
        taker = Variable("", Type.PLAYER)
        fit(zone, Type.ZONE, name, "`pass`")
        who = present(
            self._typed(
                recipient, Type.PLAYER, evolve(scope.about(taker), me=Read(taker)), "`pass ... to`"
            )
        )
        if not isinstance(zone, ZoneOf):
            raise mistake("`pass` needs the name of a zone.", name.span, "Name the zone itself.")
        takers = Map(taker, Players(), who)
        return [PassRound(span, zone.zone.base, takers)]

    def shuffle(self, span: Span, scope: Scope, pile: Node) -> Steps:
        return [Shuffle(span, self._typed(pile, Type.ZONE, scope, "`shuffle`"))]

    def swap(self, span: Span, scope: Scope, one: Node, other: Node) -> Steps:
        first = self._value(one, scope)
        if first.type not in (Type.ZONE, Type.CARD):
            raise misfit(first, "a zone or a single card", one, "`swap`")
        second = self._typed(other, first.type, scope, "`swap`")
        if first.type is Type.ZONE:
            return [SwapZones(span, first, second)]
        return [SwapCards(span, present(first), present(second))]

    def reveal(
        self, span: Span, scope: Scope, secretly: Node | None, cards: Node, audience: Node | None
    ) -> Steps:
        shown = self._typed(cards, Type.CARDS, scope, "`reveal`")
        if secretly and audience is None:
            raise mistake("Secretly to whom?", span, "End the line with `to me`, or other players.")
        return [Reveal(span, shown, self._audience(audience, scope), bool(secretly))]

    def reveal_that(self, span: Span, scope: Scope, fact: Node) -> Steps:
        hint = "Write `reveal that ZONE has NAME` or `reveal that ZONE has no NAME`."
        refusal = mistake("This is not a fact that can be revealed.", fact.span, hint)
        if not isinstance(fact, Operation) or fact.operator != "has":
            raise refusal
        pile, amount, thing = fact.operands
        is_none = amount and isinstance(amount.most, Number) and amount.most.value == 0
        if amount and not is_none and not amount.is_article:
            raise refusal
        zone = self._typed(pile, Type.ZONE, scope, "`reveal that`")
        return [RevealThat(span, zone, self._name(thing, scope), not is_none)]

    def set(self, span: Span, scope: Scope, place: Node, new: Node, until: Phrase | None) -> Steps:
        refuse_trailing_if(new)
        find, target = _found_once(span, self._target(place, scope, "`set`"))
        is_for_each = scope.lifted and scope.lifted.variable
        value = self._typed(new, target.type, scope, f"`{place.span.text}`")
        if scope.lifted and scope.lifted.variable and not is_for_each:
            hint = "To add them up, write `total NAME of players`."
            raise mistake("This would set one thing once for each player.", new.span, hint)
        undo = self._expiry(span, scope, until, target)
        return [*find, *undo, Assign(span, target, snapshot(value))]

    def add(
        self, span: Span, scope: Scope, amount: Node, place: Node, until: Phrase | None
    ) -> Steps:
        return self._adjust(span, scope, "add", amount, place, until)

    def subtract(
        self, span: Span, scope: Scope, amount: Node, place: Node, until: Phrase | None
    ) -> Steps:
        return self._adjust(span, scope, "subtract", amount, place, until)

    def say(self, span: Span, scope: Scope, text: Text, audience: Node | None) -> Steps:
        pieces = re.split(r"\{([^{}]*)\}", text.value)
        values, searched = [], 0
        written = text.span.text
        for fragment in pieces[1::2]:
            searched = written.find("{", searched) + 1
            at = Span.at(span.source, text.span.line, text.span.column + searched, len(fragment))
            node = parse_fragment(fragment, at, "_IN_TEXT")
            value = self._value(node, scope.without_chance())
            if value.type in (Type.EVENT, Type.NOTHING):
                raise misfit(value, "something it can show, like `its player`", node, "`say`")
            values.append(snapshot(value))
        if any(brace in piece for piece in pieces[::2] for brace in "{}"):
            hint = "A value to show goes between braces: {my score}."
            raise mistake("The braces in this text don't pair up.", text.span, hint)
        template = Template(tuple(pieces[::2]), tuple(value.type for value in values))
        return [
            Say(span, self._context.text(template), self._audience(audience, scope), tuple(values))
        ]

    def eliminate(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [Eliminate(span, self._typed(who, Type.PLAYERS, scope, "`eliminate`"))]

    def bring_back(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [BringBack(span, self._typed(who, Type.PLAYERS, scope, "`bring back`"))]

    def skip(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [Skip(span, self._typed(who, Type.PLAYERS, scope, "`skip`"))]

    def extra_turn(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [ExtraTurn(span, self._typed(who, Type.PLAYERS, scope, "an extra turn"))]

    def reverse(self, span: Span, scope: Scope) -> Steps:
        return [Reverse(span)]

    def cancel(self, span: Span, scope: Scope) -> Steps:
        self._in_reaction(span, scope, "cancel")
        return [Cancel(span, Read(IT))]

    def redirect(self, span: Span, scope: Scope, target: Node) -> Steps:
        self._in_reaction(span, scope, "redirect")
        player = present(self._typed(target, Type.PLAYER, scope, "`redirect`"))
        return [Redirect(span, Read(IT), player)]

    def _in_reaction(self, span: Span, scope: Scope, verb: str) -> None:
        if scope.routine is None or scope.routine.kind != "reaction":
            hint = "To replace something automatically, write an `instead of` rule."
            raise mistake(f"Only a reaction can {verb} something.", span, hint)
        scope.routine.effects.add(verb)

    def _zone(self, node: Node, scope: Scope) -> Expr:
        return self._typed(node, Type.ZONE, scope, "the place where cards go")

    def _audience(self, audience: Node | None, scope: Scope) -> Expr:
        if audience is None:
            return Fixed(tuple(range(self._context.rules.players)), Type.PLAYERS)
        return self._typed(audience, Type.PLAYERS, scope, "`to`")

    def _name(self, thing: Node, scope: Scope) -> Expr:
        if not isinstance(thing, Name):
            return self._typed(thing, Type.NAME, scope, "this")
        return fit(self._expressions.lookup.pattern(thing, scope), Type.NAME, thing, "this")

    def _taken(self, scope: Scope, who: str, *parts: Node) -> tuple[Expr, Expr, Expr]:
        amount, noun, source = parts
        assert isinstance(amount, Amount) and amount.least and isinstance(noun, Name)
        count = self._typed(amount.least, Type.NUMBER, scope, who)
        eligible = _ANY if noun.key in ("card", "cards") else self._name(noun, scope)
        if eligible is not _ANY and not isinstance(eligible, Constant):
            eligible = Some(eligible)
        return count, eligible, self._typed(source, Type.ZONE, scope, f"{who[:-1]} ... from`")

    def _taking(self, scope: Scope, who: str, *parts: Node) -> tuple[Expr, Expr, Expr, Expr]:
        return *self._taken(scope, who, *parts[:-1]), self._zone(parts[-1], scope)

    def _target(self, place: Node, scope: Scope, who: str) -> Read | CounterOf | DetailOf:
        match target := self._value(place, scope):
            case CounterOf() | Read(variable=Variable(is_settable=True)):
                return target
            case DetailOf() if _is_event_number(target):
                return target
        hint = "Only a counter, or a name given with `let`, can be changed."
        if target.type in (Type.ZONE, Type.CARDS):
            hint = "To put cards somewhere, write `move CARDS to ZONE`."
        raise mistake(f"{who} can't change `{place.span.text}`.", place.span, hint)

    def _adjust(
        self, span: Span, scope: Scope, verb: str, amount: Node, place: Node, until: Phrase | None
    ) -> Steps:
        find, target = _found_once(span, self._target(place, scope, f"`{verb}`"))
        if target.type is not Type.NUMBER:
            raise misfit(target, Type.NUMBER.value, place, f"`{verb}`")
        number = self._typed(amount, Type.NUMBER, scope, f"`{verb}`")
        operation = Add if verb == "add" else Subtract
        if until is None:
            return [*find, Assign(span, target, operation(target, number))]
        change = Variable("", Type.NUMBER)
        return [
            *find,
            Assign(span, Read(change), operation(Constant(0), number)),
            *self._expiry(span, scope, until, target, Read(change)),
            Assign(span, target, Add(target, Read(change))),
        ]

    def _expiry(
        self,
        span: Span,
        scope: Scope,
        until: Phrase | None,
        target: Expr,
        change: Expr | None = None,
    ) -> Steps:
        if until is None:
            return []
        if not isinstance(target, CounterOf):
            raise mistake("Only a change to a counter can wear off.", until.span, "Use a counter.")
        player: Expr = NOBODY
        when = TURN_ENDS
        if not until.parts:
            when, player = MY_NEXT_TURN, scope.player(until.span)
        elif self._context.built_in_stretch(until.parts[0]) is not TURN:
            when = self._context.phase(until.parts[0]).id
        slot = SlotOf(target.counter, target.holder)
        if change is None:
            return [RestoreLater(span, slot, when, player)]
        return [SubtractLater(span, slot, when, player, change)]
