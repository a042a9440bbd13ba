"""Checks who or what a standing effect is about: `this`, `me`, `my other Creatures`, any list."""

from __future__ import annotations

from attrs import define, evolve

from rulesrun.check.card_blocks import CardBlocks, Placed, faces_of_kind
from rulesrun.check.coercion import convert, misfit
from rulesrun.check.context import Context, Scope
from rulesrun.check.expressions import Expressions
from rulesrun.check.standpoints import THIS, Standpoint, all_of, is_among, is_this, place_of
from rulesrun.ir.declaring import Expr
from rulesrun.ir.lists import Contains
from rulesrun.ir.rows import ByZone, ZoneOfCard
from rulesrun.ir.things import Zone
from rulesrun.ir.types import Type, Variable
from rulesrun.ir.values import (
    YES,
    AtLeast,
    CardsIn,
    Constant,
    CurrentPlayer,
    Either,
    Equal,
    Let,
    Not,
    OrFirstSeat,
    OtherPlayers,
    Owner,
    Players,
    Read,
    ZoneOf,
)
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.tree import Name, Node, Value


@define
class Affected:
    """Whether one standing effect reaches `item`, a card or a player."""

    _expressions: Expressions
    _blocks: CardBlocks
    _placed: Placed
    item: Variable
    # A cost matters before a card is in play.
    is_anywhere: bool = False
    # What can be told from the card alone, before any pile is looked through.
    quick: Expr = YES

    @property
    def _context(self) -> Context:
        return self._expressions.context

    def standpoint(self, subject: Value | None, scope: Scope) -> Standpoint:
        block, tests, item = self._placed.block, self._placed.tests, Read(self.item)
        where = Standpoint(scope)
        if block and is_this(subject) and item.type is Type.CARD and not place_of(THIS, tests):
            self.quick = is_among(self._context, block.faces, item)
            owner, acting = Owner(item), OrFirstSeat(CurrentPlayer())
            where = where.with_me(Either(owner, AtLeast(owner, Constant(0)), acting))
            where = where.with_item(Variable(THIS, Type.CARD), item)
        else:
            where = where.with_me(Players())
            if block:
                where = where.with_copies(self._expressions, block, tests, self._placed.line.span)
        return where.tested(self._expressions, tests, "`while`")

    def is_about_players(self, subject: Value, where: Standpoint) -> bool:
        if isinstance(subject, nodes.Others | nodes.Quantified):
            return isinstance(subject, nodes.Quantified)
        if isinstance(subject, nodes.Where):
            return self.is_about_players(subject.items, where)
        if self._kind(subject, where):
            return False
        return bool(convert(self._expressions.value(subject, where.scope), Type.PLAYERS))

    def reaches(self, subject: Value, where: Standpoint) -> Expr:
        expressions, scope, item = self._expressions, where.scope, Read(self.item)
        if isinstance(subject, nodes.Others):
            return all_of(other_than_this(item, subject, scope), self.reaches(subject.cards, where))
        if isinstance(subject, nodes.Where):
            test = expressions.conditions.check(subject.test, scope.about(self.item), "`where`")
            return all_of(self.reaches(subject.items, where), test)
        if isinstance(subject, nodes.Within) and item.type is Type.CARD:
            fits = expressions.conditions.fits(self.item, subject.thing, scope, is_counted=False)
            pile = expressions.typed(subject.source, Type.CARDS, scope, "`in`")
            return all_of(fits or YES, Contains(pile, item))
        if item.type is Type.CARD and (kind := self._kind(subject, where)):
            return self._of_kind(kind, subject, where)
        if self._kind(subject, where):
            raise _wrong_sort(subject, "cards", "players")
        value: Expr
        if isinstance(subject, nodes.Quantified) and subject.quantifier.words == "each":
            value = OtherPlayers(scope.player(subject.span)) if subject.other else Players()
        else:
            value = expressions.value(subject, scope)
        if value.type is item.type:
            return Equal(value, item)
        if items := convert(value, Type.CARDS if item.type is Type.CARD else Type.PLAYERS):
            return Contains(items, item)
        if convert(value, Type.PLAYERS):
            raise _wrong_sort(subject, "players", "cards")
        if convert(value, Type.CARDS):
            raise _wrong_sort(subject, "cards", "players")
        raise misfit(value, "cards or players", subject, "a standing effect")

    def _kind(self, subject: Value, where: Standpoint) -> Name | None:
        """The `Creatures` of `my Creatures`."""
        context = self._context
        name = subject.name if isinstance(subject, nodes.Property) else subject
        if not isinstance(name, Name) or name.key in where.scope.variables:
            return None
        symbol = context.symbol_for_noun(name)
        is_kind = name.key in ("card", "cards") or (symbol and symbol.faces)
        return name if is_kind and not context.is_taken(name.text) else None

    def _of_kind(self, kind: Name, subject: Value, where: Standpoint) -> Expr:
        context, card = self._context, Read(self.item)
        faces = faces_of_kind(context, kind)
        self.quick = all_of(self.quick, is_among(context, faces, card))
        if not self.is_anywhere:
            zone = self._home(kind, faces, subject, where)
            table = tuple(other is zone for other, _ in context.rules.places)
            self.quick = all_of(self.quick, ByZone(table, ZoneOfCard(card), Type.TRUTH))
        if not isinstance(subject, nodes.Property):
            return YES
        owner = Variable("", Type.PLAYER, may_be_absent=True)
        is_theirs = evolve(self, item=owner).reaches(subject.owner, where)
        return Let(owner, Owner(card), is_theirs)

    def _home(self, kind: Name, faces: frozenset[int], subject: Value, where: Standpoint) -> Zone:
        """Where such cards are in play: where they are played to, or else beside this one."""
        rules, block = self._context.rules, self._placed.block
        routes = [self._blocks.own_route(f) for f in faces if not rules.faces[f].is_removed]
        homes = {route[1] if route else None for route in routes}
        zone = homes.pop() if len(homes) == 1 else None
        match where.place:
            case CardsIn(place=ZoneOf(zone=beside)) if block and block.faces <= faces:
                zone = zone or beside
        if zone and (zone.is_personal or subject is kind):
            return zone
        whose = "my" if isinstance(subject, nodes.Property) else "everyone's"
        hint = f"Name their zone, like: {kind.span.text} in {whose} field"
        raise mistake(f"I can't tell where `{subject.span.text}` are.", subject.span, hint)


def other_than_this(card: Expr, words: Node, scope: Scope) -> Expr:
    this = scope.variables.get(THIS)
    if this is None or card.type is not Type.CARD:
        hint = "It is for cards, in a `card` or `every` block. Leave it out."
        raise mistake("There is no card here for `other` to leave out.", words.span, hint)
    return Not(Equal(card, Read(this)))


def _wrong_sort(subject: Node, found: str, wanted: str) -> RulesError:
    message = f"`{subject.span.text}` is about {found}, but what this changes belongs to {wanted}."
    return mistake(message, subject.span, f"Name {wanted} here.")
