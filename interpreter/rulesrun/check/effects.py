"""Checks the one-line steps that change the table."""

from __future__ import annotations

from typing import TypeVar

from attrs import evolve

from rulesrun.check import facing
from rulesrun.check.coercion import convert, fit, misfit, present, snapshot
from rulesrun.check.context import Context, Scope
from rulesrun.check.dispatch import Checks
from rulesrun.check.expressions import Expressions
from rulesrun.check.glimpses import column_of_cards, which_cards
from rulesrun.check.starting import one_face
from rulesrun.check.texts import read_text
from rulesrun.ir.declaring import Expr, Statement
from rulesrun.ir.effects import (
    IN_ORDER,
    MY_NEXT_TURN,
    PLAINLY,
    TURN_ENDS,
    BringBack,
    Cancel,
    Create,
    Deal,
    DealOut,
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
from rulesrun.ir.glimpses import RevealPart
from rulesrun.ir.lists import Contains, Count, Filter, Fixed, Map, Top
from rulesrun.ir.reading import uses_chance
from rulesrun.ir.rows import TurnOver
from rulesrun.ir.rules import Template
from rulesrun.ir.standing import Reset, ShrugOff
from rulesrun.ir.steps import TURN, Assign, Choose, Draw
from rulesrun.ir.types import ABSENT, IT, Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    Add,
    Around,
    CardsIn,
    Constant,
    CounterOf,
    DetailOf,
    Evaluate,
    Players,
    Read,
    SlotOf,
    Some,
    Subtract,
    ZoneOf,
)
from rulesrun.syntax import editions, nodes
from rulesrun.syntax.diagnostics import Span, mistake
from rulesrun.syntax.tree import Name, Number, Value

_ANY = Constant(ABSENT, Type.NAME)
Steps = list[Statement]
_Place = TypeVar("_Place", bound=Expr)
_checks: Checks[Effects, [Scope], Steps] = Checks()


def refuse_trailing_if(value: Value) -> None:
    if isinstance(value, nodes.Conditional) and not value.otherwise:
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
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context = context
        self._expressions = expressions
        self._typed = expressions.typed
        self._value = expressions.value

    def check(self, line: nodes.Effect, scope: Scope) -> Steps:
        steps = _checks.of(line)(self, line, scope)
        if isinstance(line, nodes.Move | nodes.MoveSome | nodes.Deal | nodes.DealAll):
            return facing.laid(self._context.rules, steps, line.facing)
        return steps

    @_checks(nodes.Move)
    def _move(self, line: nodes.Move, scope: Scope) -> Steps:
        moved = self._value(line.cards, scope)
        cards = fit(moved, Type.CARDS, line.cards, "`move`")
        if line.any_order is None:
            return self._put(line.span, scope, moved, cards, line.place)
        me, given = (
            scope.player(line.any_order.span, "`in any order`"),
            Read(Variable("", Type.CARDS)),
        )
        ordered, count = Variable("card", Type.CARDS), Count(given)
        return [
            Assign(line.span, given, snapshot(cards)),
            Choose(line.span, ordered, me, given, count, count, is_ordering=True),
            *self._put(line.span, scope, Read(ordered), Read(ordered), line.place),
            HideOrder(line.span, Read(ordered), me),
        ]

    def _put(self, span: Span, scope: Scope, moved: Expr, cards: Expr, place: Value) -> Steps:
        if isinstance(place, nodes.Position):
            depth = self._typed(place.place, Type.NUMBER, scope, "`position`")
            chooser = NOBODY if isinstance(depth, Constant) else scope.me_or_nobody
            return [Insert(span, cards, self._zone(place.source, scope), depth, chooser)]
        if isinstance(place, nodes.Property) and not self._context.is_taken(place.name.text):
            if place.name.key == "bottom":
                return [MoveUnder(span, cards, self._zone(place.owner, scope))]
            if place.name.key == "top":
                place = place.owner
        zone = self._zone(place, scope)
        if isinstance(moved, Top) and isinstance(moved.items, CardsIn):
            # The top of an empty pile has that pile's stated result.
            return [Take(span, Constant(1), _ANY, moved.items.place, zone)]
        is_ordered = isinstance(cards, Read) and not cards.variable.may_be_absent
        return [Move(span, cards, zone, IN_ORDER if is_ordered else PLAINLY)]

    @_checks(nodes.MoveSome)
    def _move_some(self, line: nodes.MoveSome, scope: Scope) -> Steps:
        return [Take(line.span, *self._taken(line, scope, "`move`"), self._zone(line.place, scope))]

    @_checks(nodes.Deal)
    def _deal(self, line: nodes.Deal, scope: Scope) -> Steps:
        count, eligible, source = self._taken(line, scope, "`deal`")
        to = self._dealt_to(line, scope)
        return [(Take if to.type is Type.ZONE else Deal)(line.span, count, eligible, source, to)]

    @_checks(nodes.DealAll)
    def _deal_all(self, line: nodes.DealAll, scope: Scope) -> Steps:
        source = self._typed(line.source, Type.ZONE, scope, "`deal all`")
        to = self._dealt_to(line, scope)
        if to.type is Type.ZONE:
            hint = "Deal one pile to `each player's` zone, or to a row. For one place, use `move`."
            raise mistake("This does not share one pile among several.", line.span, hint)
        return [DealOut(line.span, source, to)]

    def _dealt_to(self, line: nodes.Deal | nodes.DealAll, scope: Scope) -> Expr:
        """The zones in the order of dealing, or just one if the cards are not shared out."""
        lifted = scope.lifted
        assert lifted
        is_from_one_pile = lifted.variable is None
        to = self._value(line.place, scope)
        if to.type is not Type.ZONES or lifted.variable:
            to = fit(to, Type.ZONE, line.place, "the place where cards go")
        each, among = lifted.variable, lifted.players
        if each and among and lifted.quantifier == "each" and is_from_one_pile:
            lifted.variable = None
            if line.first and each.type is Type.PLAYER:
                plain = evolve(scope, lifted=None)
                first = present(self._typed(line.first, Type.PLAYER, plain, "`starting with`"))
                seat = Variable("", Type.PLAYER)
                return Map(each, Filter(seat, Around(first), Contains(among, Read(seat))), to)
            to = Map(each, among, to)
        if line.first:
            hint = "It is for dealing one pile to `each player's` zone."
            raise mistake("`starting with` has no place here.", line.first.span, hint)
        return to

    @_checks(nodes.Draw)
    def _draw(self, line: nodes.Draw, scope: Scope) -> Steps:
        count, eligible, source = self._taken(line, scope, "`draw`")
        into, least = self._zone(line.place, scope), line.amount.least
        type = Type.CARD if isinstance(least, Number) and least.value == 1 else Type.CARDS
        drawn = self._context.variable(line.name, type, may_be_absent=True) if line.name else None
        if scope.is_at_once and isinstance(source, ZoneOf) and not source.zone.is_personal:
            message = "Players can't all draw from one pile at the same moment."
            raise mistake(
                message, line.span, "Deal the cards on a line before `each player at once`."
            )
        find: Steps = []
        if self._context.rules.edition != editions.FIRST:
            (whence, source), (whither, into) = (
                _found_once(line.span, source),
                _found_once(line.span, into),
            )
            find = [*whence, *whither]
        player = scope.player(line.span, "`draw`")
        return [*find, Draw(line.span, player, count, eligible, source, into, drawn)]

    @_checks(nodes.Create)
    def _create(self, line: nodes.Create, scope: Scope) -> Steps:
        written = line.amount and line.amount.least
        count = self._typed(written, Type.NUMBER, scope, "`create`") if written else Constant(1)
        face = one_face(self._context, line.card, "Name the one card to create")
        if self._context.rules.faces[face].is_removed:
            count = Constant(0)
        return [Create(line.span, count, face, self._zone(line.place, scope))]

    @_checks(nodes.Pass)
    def _pass(self, line: nodes.Pass, scope: Scope) -> Steps:
        giver = Variable("", Type.PLAYER)
        zone = self._expressions.lookup.property(line.zone, Read(giver), line.zone, scope)
        taker = Variable("", Type.PLAYER)
        fit(zone, Type.ZONE, line.zone, "`pass`")
        who = present(
            self._typed(
                line.recipient,
                Type.PLAYER,
                evolve(scope.about(taker), me=Read(taker)),
                "`pass ... to`",
            )
        )
        if not isinstance(zone, ZoneOf):
            raise mistake(
                "`pass` needs the name of a zone.", line.zone.span, "Name the zone itself."
            )
        takers = Map(taker, Players(), who)
        return [PassRound(line.span, zone.zone.base, takers)]

    @_checks(nodes.Shuffle)
    def _shuffle(self, line: nodes.Shuffle, scope: Scope) -> Steps:
        return [Shuffle(line.span, self._typed(line.pile, Type.ZONE, scope, "`shuffle`"))]

    @_checks(nodes.Reset)
    def _reset(self, line: nodes.Reset, scope: Scope) -> Steps:
        cards = self._value(line.cards, scope)
        if not convert(cards, Type.CARDS):
            hint = "Say what it goes back to, like `set the pot to 0`."
            raise mistake("`reset` is for cards, whose counters it clears.", line.cards.span, hint)
        return [Reset(line.span, fit(cards, Type.CARDS, line.cards, "`reset`"))]

    @_checks(nodes.TurnOver)
    def _turn_over(self, line: nodes.TurnOver, scope: Scope) -> Steps:
        cards = self._typed(line.cards, Type.CARDS, scope, "`turn`")
        return [TurnOver(line.span, cards, facing.is_up(self._context.rules, line.facing, cards))]

    @_checks(nodes.Swap)
    def _swap(self, line: nodes.Swap, scope: Scope) -> Steps:
        first = self._value(line.one, scope)
        if first.type not in (Type.ZONE, Type.CARD):
            raise misfit(first, "a zone or a single card", line.one, "`swap`")
        second = self._typed(line.other, first.type, scope, "`swap`")
        if first.type is Type.ZONE:
            return [SwapZones(line.span, first, second)]
        return [SwapCards(line.span, present(first), present(second))]

    @_checks(nodes.Reveal)
    def _reveal(self, line: nodes.Reveal, scope: Scope) -> Steps:
        if part := column_of_cards(line.cards, self._expressions.lookup, self._value, scope):
            return [RevealPart(line.span, *part, *self._viewers(line, scope))]
        shown = self._typed(line.cards, Type.CARDS, scope, "`reveal`")
        return [Reveal(line.span, shown, *self._viewers(line, scope))]

    @_checks(nodes.RevealWhich)
    def _reveal_which(self, line: nodes.RevealWhich, scope: Scope) -> Steps:
        part = which_cards(line.which, self._expressions.lookup, self._value, scope)
        return [RevealPart(line.span, *part, *self._viewers(line, scope))]

    def _viewers(self, line: nodes.Reveal | nodes.RevealWhich, scope: Scope) -> tuple[Expr, bool]:
        if line.secretly and line.audience is None:
            raise mistake(
                "Secretly to whom?", line.span, "End the line with `to me`, or other players."
            )
        return self._audience(line.audience, scope), bool(line.secretly)

    @_checks(nodes.RevealThat)
    def _reveal_that(self, line: nodes.RevealThat, scope: Scope) -> Steps:
        hint = "Write `reveal that ZONE has NAME` or `reveal that ZONE has no NAME`."
        refusal = mistake("This is not a fact that can be revealed.", line.fact.span, hint)
        if not isinstance(line.fact, nodes.Has):
            raise refusal
        pile, amount, thing = line.fact.subject, line.fact.amount, line.fact.thing
        is_none = amount and isinstance(amount.most, Number) and amount.most.value == 0
        if amount and not is_none and not amount.is_article:
            raise refusal
        zone = self._typed(pile, Type.ZONE, scope, "`reveal that`")
        return [RevealThat(line.span, zone, self._name(thing, scope), not is_none)]

    @_checks(nodes.Set)
    def _set(self, line: nodes.Set, scope: Scope) -> Steps:
        refuse_trailing_if(line.value)
        find, target = _found_once(line.span, self._target(line.target, scope, "`set`"))
        is_for_each = scope.lifted and scope.lifted.variable
        value = self._typed(line.value, target.type, scope, f"`{line.target.span.text}`")
        if scope.lifted and scope.lifted.variable and not is_for_each:
            hint = "To add them up, write `total NAME of players`."
            raise mistake("This would set one thing once for each player.", line.value.span, hint)
        undo = self._expiry(line.span, scope, line.until, target)
        value = value if value.type is Type.ZONE else snapshot(value)
        return [*find, *undo, Assign(line.span, target, value)]

    @_checks(nodes.Say)
    def _say(self, line: nodes.Say, scope: Scope) -> Steps:
        inner = scope.without_chance()
        pieces, values = read_text(line.text, lambda node: self._value(node, inner), "`say`")
        template = Template(tuple(pieces), tuple(value.type for value in values))
        return [
            Say(
                line.span,
                self._context.text(template),
                self._audience(line.audience, scope),
                tuple(values),
            )
        ]

    @_checks(nodes.Eliminate)
    def _eliminate(self, line: nodes.Eliminate, scope: Scope) -> Steps:
        return [Eliminate(line.span, self._typed(line.who, Type.PLAYERS, scope, "`eliminate`"))]

    @_checks(nodes.BringBack)
    def _bring_back(self, line: nodes.BringBack, scope: Scope) -> Steps:
        return [BringBack(line.span, self._typed(line.who, Type.PLAYERS, scope, "`bring back`"))]

    @_checks(nodes.Skip)
    def _skip(self, line: nodes.Skip, scope: Scope) -> Steps:
        return [Skip(line.span, self._typed(line.who, Type.PLAYERS, scope, "`skip`"))]

    @_checks(nodes.ExtraTurn)
    def _extra_turn(self, line: nodes.ExtraTurn, scope: Scope) -> Steps:
        return [ExtraTurn(line.span, self._typed(line.who, Type.PLAYERS, scope, "an extra turn"))]

    @_checks(nodes.Reverse)
    def _reverse(self, line: nodes.Reverse, scope: Scope) -> Steps:
        return [Reverse(line.span)]

    @_checks(nodes.Cancel)
    def _cancel(self, line: nodes.Cancel, scope: Scope) -> Steps:
        self._in_reaction(line.span, scope, "cancel")
        return [Cancel(line.span, Read(IT))]

    @_checks(nodes.ShrugOff)
    def _shrug_off(self, line: nodes.ShrugOff, scope: Scope) -> Steps:
        self._in_reaction(line.span, scope, "escape")
        return [
            ShrugOff(line.span, Read(IT), self._typed(line.who, Type.PLAYERS, scope, "`affect`"))
        ]

    @_checks(nodes.Redirect)
    def _redirect(self, line: nodes.Redirect, scope: Scope) -> Steps:
        self._in_reaction(line.span, scope, "redirect")
        new = self._value(line.target, scope)
        if new.type not in (Type.CARD, Type.TARGET):
            new = fit(new, Type.PLAYER, line.target, "`redirect`")
        return [Redirect(line.span, Read(IT), fit(present(new), Type.TARGET, line.target, ""))]

    def _in_reaction(self, span: Span, scope: Scope, verb: str) -> None:
        if scope.routine is None or scope.routine.kind != "reaction":
            hint = "To replace something automatically, write an `instead of` rule."
            raise mistake(f"Only a reaction can {verb} something.", span, hint)
        scope.routine.effects.add(verb)

    def _zone(self, node: Value, scope: Scope) -> Expr:
        return self._typed(node, Type.ZONE, scope, "the place where cards go")

    def _audience(self, audience: Value | None, scope: Scope) -> Expr:
        if audience is None:
            return Fixed(tuple(range(self._context.rules.players)), Type.PLAYERS)
        return self._typed(audience, Type.PLAYERS, scope, "`to`")

    def _name(self, thing: Value, scope: Scope) -> Expr:
        if not isinstance(thing, Name):
            return self._typed(thing, Type.NAME, scope, "this")
        return fit(self._expressions.lookup.pattern(thing, scope), Type.NAME, thing, "this")

    def _taken(self, line: nodes.Taking, scope: Scope, who: str) -> tuple[Expr, Expr, Expr]:
        assert line.amount.least
        count, noun = self._typed(line.amount.least, Type.NUMBER, scope, who), line.noun
        eligible = _ANY if noun.key in ("card", "cards") else self._name(noun, scope)
        if eligible is not _ANY and not isinstance(eligible, Constant):
            eligible = Some(eligible)
        return count, eligible, self._typed(line.source, Type.ZONE, scope, f"{who[:-1]} ... from`")

    def _target(self, place: Value, scope: Scope, who: str) -> Read | CounterOf | DetailOf:
        standing = self._expressions.lookup.standing
        match target := self._value(place, scope):
            case Evaluate() if standing and (extra := standing.extra_behind(target.function)):
                if who != "`set`":
                    return CounterOf(extra, present(target.given))
            case CounterOf() | Read(variable=Variable(is_settable=True)):
                return target
            case DetailOf() if _is_event_number(target):
                return target
        hint = "Only a counter, or a name given with `let`, can be changed."
        if isinstance(place, nodes.Property) and place.name.key in self._context.rules.columns:
            hint = "A card's number can change by `add` and `subtract`. Or give it a counter."
        if target.type in (Type.ZONE, Type.CARDS):
            hint = "To put cards somewhere, write `move CARDS to ZONE`."
        raise mistake(f"{who} can't change `{place.span.text}`.", place.span, hint)

    @_checks(nodes.Adjusting)
    def _adjust(self, line: nodes.Adjusting, scope: Scope) -> Steps:
        verb = line.rule
        find, target = _found_once(line.span, self._target(line.target, scope, f"`{verb}`"))
        if target.type is not Type.NUMBER:
            raise misfit(target, Type.NUMBER.value, line.target, f"`{verb}`")
        number = self._typed(line.amount, Type.NUMBER, scope, f"`{verb}`")
        operation = Add if isinstance(line, nodes.Add) else Subtract
        if line.until is None:
            return [*find, Assign(line.span, target, operation(target, number))]
        change = Variable("", Type.NUMBER)
        return [
            *find,
            Assign(line.span, Read(change), operation(Constant(0), number)),
            *self._expiry(line.span, scope, line.until, target, Read(change)),
            Assign(line.span, target, Add(target, Read(change))),
        ]

    def _expiry(
        self,
        span: Span,
        scope: Scope,
        until: nodes.Expiry | None,
        target: Expr,
        change: Expr | None = None,
    ) -> Steps:
        if until is None:
            return []
        if not isinstance(target, CounterOf):
            raise mistake("Only a change to a counter can wear off.", until.span, "Use a counter.")
        player: Expr = NOBODY
        when = TURN_ENDS
        if isinstance(until, nodes.UntilMyTurn):
            when, player = MY_NEXT_TURN, scope.player(until.span)
        elif self._context.built_in_stretch(until.stretch) is not TURN:
            when = self._context.phase(until.stretch).id
        slot = SlotOf(target.counter, target.holder)
        if change is None:
            return [RestoreLater(span, slot, when, player)]
        return [SubtractLater(span, slot, when, player, change)]


_checks.must_cover(nodes.Effect)
