"""Checks the one-line steps that change the table."""

from __future__ import annotations

import re
from typing import Any

from attrs import evolve

from rulesrun.check.coercion import fit, misfit, present, snapshot
from rulesrun.check.context import Context, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.check.model import Template
from rulesrun.check.typed import (
    ABSENT,
    IT,
    NOBODY,
    TURN,
    Assign,
    Choose,
    Do,
    Draw,
    Expr,
    Statement,
    Type,
    Variable,
    constant,
    make,
    uses_any,
    uses_chance,
)
from rulesrun.syntax import editions
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.parser import parse_fragment
from rulesrun.syntax.tree import Amount, Name, Node, Number, Operation, Phrase, Property, Text

# When a change made `until ...` is undone. Any other number is a phase.
TURN_ENDS = -1
MY_NEXT_TURN = -2
_ANY = constant(ABSENT, Type.NAME)
# Operations that use up chance, or can stop the game with a message.
_CONSEQUENTIAL = frozenset(
    {"random", "some_player", "some_card", "divide", "remainder", "multiply", "range", "can"}
)
Steps = list[Statement]


def refuse_trailing_if(value: Node) -> None:
    if isinstance(value, Operation) and value.operator == "conditional" and not value.operands[2]:
        raise mistake(
            "This line would run even when its `if` is not so.",
            value.span,
            "To run it only then, put the `if` first: if TEST: STEP. Or add `otherwise VALUE`.",
        )


def _found_once(span: Span, target: Expr) -> tuple[Steps, Expr]:
    """Settles whose counter or zone it is, if chance decides that."""
    if target.op not in ("counter", "zone") or not uses_chance(target):
        return [], target
    holder = Variable("", target.args[1].type).value
    return [Assign(span, holder, target.args[1])], make(
        target.op, target.type, target.args[0], holder
    )


def _is_event_number(value: Expr) -> bool:
    """Whether this is `its amount`: a number that a pending action was given or chose."""
    is_detail = value.op == "of_event" and value.args[1].op == "by_routine"
    cases = value.args[1].args[2::2] if is_detail else ()
    return bool(cases) and all(case.op == "variable" and case.type is Type.NUMBER for case in cases)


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
        me, given = scope.player(any_order.span, "`in any order`"), Variable("", Type.CARDS).value
        ordered, count = Variable("card", Type.CARDS), make("count", Type.NUMBER, given)
        return [
            Assign(span, given, snapshot(cards)),
            Choose(span, ordered, me, given, count, count, is_ordering=True),
            *self._put(span, scope, ordered.value, ordered.value, place),
            Do(span, "hide_order", (ordered.value, me)),
        ]

    def _put(self, span: Span, scope: Scope, moved: Expr, cards: Expr, place: Node) -> Steps:
        if isinstance(place, Operation) and place.operator == "position":
            position, pile = place.operands
            depth = self._typed(position, Type.NUMBER, scope, "`position`")
            chooser = NOBODY if depth.op == "constant" else scope.me_or_nobody
            return [Do(span, "insert", (cards, self._zone(pile, scope), depth, chooser))]
        is_end = isinstance(place, Property) and not self._context.is_taken(place.name.text)
        if is_end and isinstance(place, Property) and place.name.key == "bottom":
            return [Do(span, "move_under", (cards, self._zone(place.owner, scope)))]
        if is_end and isinstance(place, Property) and place.name.key == "top":
            place = place.owner
        zone = self._zone(place, scope)
        if moved.op == "top" and moved.args[0].op == "cards":
            # The top of an empty pile has that pile's stated result.
            return [Do(span, "take", (constant(1), _ANY, moved.args[0].args[0], zone))]
        is_ordered = cards.op == "variable" and not cards.args[0].may_be_absent
        return [Do(span, "move_in_order" if is_ordered else "move", (cards, zone))]

    def move_some(self, span: Span, scope: Scope, *parts: Node) -> Steps:
        return [Do(span, "take", self._taking(scope, "`move`", *parts))]

    def deal(self, span: Span, scope: Scope, *parts: Node) -> Steps:
        lifted = scope.lifted
        assert lifted
        count, eligible, source = self._taken(scope, "`deal`", *parts[:-1])
        is_from_one_pile = lifted.variable is None
        into = self._zone(parts[-1], scope)
        if lifted.variable is None or lifted.quantifier != "each" or not is_from_one_pile:
            return [Do(span, "take", (count, eligible, source, into))]
        zones = make("map", Type.NUMBERS, lifted.variable, lifted.players, into)
        lifted.variable = None
        return [Do(span, "deal", (count, eligible, source, zones))]

    def draw(self, span: Span, scope: Scope, amount: Amount, *parts: Any) -> Steps:
        *places, name = parts
        count, eligible, source, into = self._taking(scope, "`draw`", amount, *places)
        type = (
            Type.CARD
            if isinstance(amount.least, Number) and amount.least.value == 1
            else Type.CARDS
        )
        drawn = name and self._context.variable(name, type, may_be_absent=True)
        if scope.is_at_once and source.op == "zone" and not source.args[0].is_personal:
            message = "Players can't all draw from one pile at the same moment."
            raise mistake(message, span, "Deal the cards on a line before `each player at once`.")
        find: Steps = []
        if self._context.rules.edition != editions.FIRST:
            (whence, source), (whither, into) = _found_once(span, source), _found_once(span, into)
            find = [*whence, *whither]
        player = scope.player(span, "`draw`")
        return [*find, Draw(span, player, count, source, eligible, into, drawn)]

    def pass_(self, span: Span, scope: Scope, name: Name, recipient: Node) -> Steps:
        giver = Variable("", Type.PLAYER)
        zone = self._expressions.lookup.property(name, giver.value, name, scope)
        taker = Variable("", Type.PLAYER)
        fit(zone, Type.ZONE, name, "`pass`")
        who = present(
            self._typed(
                recipient, Type.PLAYER, evolve(scope.about(taker), me=taker.value), "`pass ... to`"
            )
        )
        if zone.op != "zone":
            raise mistake("`pass` needs the name of a zone.", name.span, "Name the zone itself.")
        takers = make("map", Type.PLAYERS, taker, make("players", Type.PLAYERS), who)
        return [Do(span, "pass", (zone.args[0].base, takers))]

    def shuffle(self, span: Span, scope: Scope, pile: Node) -> Steps:
        return [Do(span, "shuffle", (self._typed(pile, Type.ZONE, scope, "`shuffle`"),))]

    def swap(self, span: Span, scope: Scope, one: Node, other: Node) -> Steps:
        first = self._value(one, scope)
        if first.type not in (Type.ZONE, Type.CARD):
            raise misfit(first, "a zone or a single card", one, "`swap`")
        second = self._typed(other, first.type, scope, "`swap`")
        if first.type is Type.ZONE:
            return [Do(span, "swap_zones", (first, second))]
        return [Do(span, "swap_cards", (present(first), present(second)))]

    def reveal(
        self, span: Span, scope: Scope, secretly: Node | None, cards: Node, audience: Node | None
    ) -> Steps:
        shown = self._typed(cards, Type.CARDS, scope, "`reveal`")
        if secretly and audience is None:
            raise mistake("Secretly to whom?", span, "End the line with `to me`, or other players.")
        return [Do(span, "reveal", (shown, self._audience(audience, scope), bool(secretly)))]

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
        return [Do(span, "reveal_that", (zone, self._name(thing, scope), not is_none))]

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
        steps: Steps = []
        args = [self._audience(audience, scope), make("list", Type.NUMBERS, *values)]
        for index, arg in enumerate(args):
            # A game that keeps no record skips `say`, and must be the same game all the same.
            if uses_any(_CONSEQUENTIAL, arg, self._context.rules.functions):
                args[index] = Variable("", arg.type).value
                steps.append(Assign(span, args[index], snapshot(arg)))
        return [*steps, Do(span, "say", (self._context.text(template), *args))]

    def eliminate(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [Do(span, "eliminate", (self._typed(who, Type.PLAYERS, scope, "`eliminate`"),))]

    def bring_back(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [Do(span, "bring_back", (self._typed(who, Type.PLAYERS, scope, "`bring back`"),))]

    def skip(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [Do(span, "skip", (self._typed(who, Type.PLAYERS, scope, "`skip`"),))]

    def extra_turn(self, span: Span, scope: Scope, who: Node) -> Steps:
        return [Do(span, "extra_turn", (self._typed(who, Type.PLAYERS, scope, "an extra turn"),))]

    def reverse(self, span: Span, scope: Scope) -> Steps:
        return [Do(span, "reverse")]

    def cancel(self, span: Span, scope: Scope) -> Steps:
        self._in_reaction(span, scope, "cancel")
        return [Do(span, "cancel", (IT.value,))]

    def redirect(self, span: Span, scope: Scope, target: Node) -> Steps:
        self._in_reaction(span, scope, "redirect")
        player = present(self._typed(target, Type.PLAYER, scope, "`redirect`"))
        return [Do(span, "redirect", (IT.value, player))]

    def _in_reaction(self, span: Span, scope: Scope, verb: str) -> None:
        if scope.routine is None or scope.routine.kind != "reaction":
            hint = "To replace something automatically, write an `instead of` rule."
            raise mistake(f"Only a reaction can {verb} something.", span, hint)
        scope.routine.effects.add(verb)

    def _zone(self, node: Node, scope: Scope) -> Expr:
        return self._typed(node, Type.ZONE, scope, "the place where cards go")

    def _audience(self, audience: Node | None, scope: Scope) -> Expr:
        if audience is None:
            return make("table", Type.PLAYERS, tuple(range(self._context.rules.players)))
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
        if eligible is not _ANY and eligible.op != "constant":
            eligible = make("some_name", Type.NAME, eligible)
        return count, eligible, self._typed(source, Type.ZONE, scope, f"{who[:-1]} ... from`")

    def _taking(self, scope: Scope, who: str, *parts: Node) -> tuple[Expr, Expr, Expr, Expr]:
        return *self._taken(scope, who, *parts[:-1]), self._zone(parts[-1], scope)

    def _target(self, place: Node, scope: Scope, who: str) -> Expr:
        target = self._value(place, scope)
        if (
            target.op == "counter"
            or _is_event_number(target)
            or (target.op == "variable" and target.args[0].is_settable)
        ):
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
        if until is None:
            return [*find, Assign(span, target, make(verb, Type.NUMBER, target, number))]
        change = Variable("", Type.NUMBER)
        return [
            *find,
            Assign(span, change.value, make(verb, Type.NUMBER, constant(0), number)),
            *self._expiry(span, scope, until, target, change.value),
            Assign(span, target, make("add", Type.NUMBER, target, change.value)),
        ]

    def _expiry(
        self, span: Span, scope: Scope, until: Phrase | None, target: Expr, *change: Expr
    ) -> Steps:
        if until is None:
            return []
        if target.op != "counter":
            raise mistake("Only a change to a counter can wear off.", until.span, "Use a counter.")
        when, player = TURN_ENDS, NOBODY
        if not until.parts:
            when, player = MY_NEXT_TURN, scope.player(until.span)
        elif self._context.built_in_stretch(until.parts[0]) is not TURN:
            when = self._context.phase(until.parts[0]).id
        return [
            Do(span, "undo_later", (make("slot", Type.NUMBER, *target.args), when, player, *change))
        ]
