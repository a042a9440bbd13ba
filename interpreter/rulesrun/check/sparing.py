"""Checks `ACTIONS don't affect ...`, and rewrites those actions to leave such things alone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from attrs import evolve, frozen

from rulesrun.check.affected import Affected
from rulesrun.check.card_blocks import CardBlocks, Placed
from rulesrun.check.coercion import fit
from rulesrun.check.context import Scope, Usage
from rulesrun.check.expressions import Expressions
from rulesrun.check.standpoints import all_of
from rulesrun.ir import effects
from rulesrun.ir.declaring import Block, Expr, Role, Statement, walk
from rulesrun.ir.lists import Filter, Prefer
from rulesrun.ir.reading import uses_chance
from rulesrun.ir.rows import TurnOver, ZoneOwner
from rulesrun.ir.standing import Actor, HasShruggedOff, Reset
from rulesrun.ir.steps import Assign, AtOnce, Call, Choose, ForEach, If, Routine
from rulesrun.ir.targets import CardIfAny, IsPlayer, TargetAsPlayer
from rulesrun.ir.types import ITEM_OF, ME, Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    And,
    AtLeast,
    Constant,
    CounterOf,
    Either,
    Equal,
    Evaluate,
    Function,
    Let,
    Not,
    Or,
    Owner,
    Read,
    SlotOf,
    is_variable,
)
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Name, Node

_ZERO = Constant(0)
_MOVED = (Role.LEAVES, Role.TOP_LEAVES, Role.ARRIVES)
_MAY_BE_SPARED = (Type.PLAYER, Type.CARD, Type.TARGET, Type.ZONE)
# What a step acts on, besides the cards that it moves and their zones.
_ACTED_ON: dict[type[Statement], str] = {
    effects.Shuffle: "pile",
    effects.Reveal: "cards",
    effects.RevealThat: "pile",
    effects.Eliminate: "players",
    effects.BringBack: "players",
    effects.Skip: "players",
    effects.ExtraTurn: "players",
    TurnOver: "cards",
    Reset: "cards",
}


@frozen
class _Shield:
    actions: tuple[Routine, ...]
    # Given the player who acts, and a card or a player: whether that is left alone.
    spares: Function
    # The phases and events that the actions run.
    helpers: tuple[Routine, ...]
    # It comes from a reaction, and so only after the action's choices are made.
    is_late: bool = False

    def test(self, actor: Expr, thing: Expr) -> Expr | None:
        """None if it can't be about such a thing. A player's cards and zones go with them."""
        assert self.spares.parameter
        if thing.type is Type.TARGET:
            card = self.test(actor, CardIfAny(thing))
            player = self.test(actor, TargetAsPlayer(thing)) or Constant(False, Type.TRUTH)
            assert card
            return Either(player, IsPlayer(thing), card)
        if thing.type is not self.spares.parameter.type:
            if self.spares.parameter.type is Type.CARD:
                return None
            thing = Owner(thing) if thing.type is Type.CARD else ZoneOwner(thing)
        return Evaluate(self.spares, actor, thing)


def check_sparing(expressions: Expressions, blocks: CardBlocks) -> None:
    """Comes after every routine has been checked."""
    context, shields = expressions.context, list[_Shield]()
    for placed in blocks.rules:
        if isinstance(placed.line, nodes.Spares):
            with context.recovering():
                shields.append(_shield(expressions, blocks, placed, placed.line))
    if escapes := [one for one in context.rules.routines if "escape" in one.effects]:
        shields.append(_shield_of_reactions(expressions, escapes))
    for routine in context.rules.routines if shields else ():
        own = [(shield, Read(ME)) for shield in shields if routine in shield.actions]
        borrowed = [
            (shield, Actor(_ids(shield.actions), _ids(shield.helpers)))
            for shield in shields
            if routine in shield.helpers
        ]
        early = [(shield, actor) for shield, actor in own if not shield.is_late]
        if guard := early and _Guard([*early]):
            routine.heading = [
                replace(line, source=guard.sifted(line.source))
                if isinstance(line, Choose)
                else line
                for line in routine.heading
            ]
        if own or borrowed:
            routine.body = _Guard([*own, *borrowed]).block(routine.body)


def _ids(routines: tuple[Routine, ...]) -> tuple[int, ...]:
    return tuple(routine.id for routine in routines)


def _shield(
    expressions: Expressions, blocks: CardBlocks, placed: Placed, line: nodes.Spares
) -> _Shield:
    actions = tuple(dict.fromkeys(_actions(expressions, line.actions)))
    usage, item = Usage(), Variable("", Type.CARD)
    affected = Affected(expressions, blocks, placed, item)
    where = affected.standpoint(line.subject, Scope(usage=usage))
    owner: Expr = Owner(Read(item))
    if affected.is_about_players(line.subject, where):
        item = Variable("", Type.PLAYER)
        affected, owner = evolve(affected, item=item), Read(item)
    reaches = affected.reaches(line.subject, where)
    value = all_of(
        And(AtLeast(Read(item), _ZERO), AtLeast(Read(ME), _ZERO)),
        affected.quick,
        Not(Equal(owner, Read(ME))),
        where.without_idle_me(reaches).holds(reaches),
    )
    spares = expressions.context.function(line.span, value, usage, item)
    return _Shield(actions, spares, _helpers(actions))


def _shield_of_reactions(expressions: Expressions, reactions: list[Routine]) -> _Shield:
    answered = {action for reaction in reactions for action in reaction.reacts_to}
    actions, player = tuple(sorted(answered, key=lambda one: one.id)), Variable("", Type.PLAYER)
    helpers = _helpers(actions)
    value = HasShruggedOff(_ids(actions), _ids(helpers), Read(player))
    spares = expressions.context.function(reactions[0].span, value, Usage(), player)
    return _Shield(actions, spares, helpers, is_late=True)


def _helpers(actions: tuple[Routine, ...]) -> tuple[Routine, ...]:
    helpers: list[Routine] = []
    waiting = list(actions)
    while waiting:
        calls = (part.routine for part in walk(waiting.pop().body) if isinstance(part, Call))
        new = [routine for routine in dict.fromkeys(calls) if routine not in helpers]
        helpers += new
        waiting += new
    return tuple(helpers)


def _actions(expressions: Expressions, node: Node) -> Iterator[Routine]:
    if isinstance(node, nodes.Or | nodes.And):
        yield from _actions(expressions, node.left)
        yield from _actions(expressions, node.right)
        return
    if not isinstance(node, Name):
        hint = "Name actions or kinds of card, joined by `and`: Attacks and Spells don't affect me"
        raise mistake("This is not the name of an action.", node.span, hint)
    for routine in expressions.lookup.routines_named(node):
        if routine.kind == "event":
            hint = f"To keep an event off, write a rule: instead of {node.span.text} if ..."
            raise mistake(f"`{routine.name}` is an event, not an action.", node.span, hint)
        yield routine


@frozen
class _Guard:
    # Each with the player who acts.
    shields: list[tuple[_Shield, Expr]]

    def is_spared(self, thing: Expr) -> Expr | None:
        if thing.type not in _MAY_BE_SPARED or is_variable(thing, ME):
            is_own = all(is_variable(actor, ME) for _, actor in self.shields)
            if is_own or thing.type not in _MAY_BE_SPARED:
                return None
        once = Read(Variable("", thing.type, may_be_absent=True))
        tests = [test for shield, actor in self.shields if (test := shield.test(actor, once))]
        return Let(once.variable, thing, reduce(Or, tests)) if tests else None

    def sifted(self, items: Expr, keep: type[Filter | Prefer] = Filter) -> Expr:
        item = Variable("", ITEM_OF[items.type])
        spared = self.is_spared(Read(item))
        return keep(item, items, Not(spared)) if spared else items

    def block(self, lines: Block) -> Block:
        return tuple(step for line in lines for step in self._step(line))

    def _step(self, line: Statement) -> Block:
        inner: dict[str, Any] = {
            field.name: self.block(value)
            for field in line.fields
            if isinstance(value := getattr(line, field.name), tuple)
            and value
            and isinstance(value[0], Statement)
        }
        line = replace(line, **inner) if inner else line
        match line:
            case Choose():
                return self._choice(line)
            # Those who are spared are not made to do anything, so they are not asked either.
            case ForEach(variable=Variable(name="me")):
                return (replace(line, items=self.sifted(line.items)),)
            case AtOnce():
                return (replace(line, players=self.sifted(line.players)),)
            case Assign(target=Read(variable=Variable(name="me") as me) as target):
                spared = self.is_spared(Read(me))
                left_out = Assign(line.span, target, NOBODY)
                return (line, If(line.span, spared, (left_out,))) if spared else (line,)
            case Assign(target=CounterOf(holder=holder)):
                return self._unless([holder], line)
            case (
                effects.RestoreLater(slot=SlotOf(holder=holder))
                | effects.SubtractLater(slot=SlotOf(holder=holder))
            ):
                return self._unless([holder], line)
        return self._acting(line)

    def _choice(self, line: Choose) -> Block:
        """With nothing else to choose, the choice is made all the same, and comes to nothing."""
        if line.is_ordering:
            return (line,)
        if line.was_made:
            line = replace(line, source=self.sifted(line.source))
        elif line.least is None:
            line = replace(line, source=self.sifted(line.source, Prefer))
        if line.into is None or line.was_made:
            return (line,)
        cards = fit(Read(line.variable), Type.CARDS, Name(line.span, ""), "")
        return replace(line, into=None), *self._acting(effects.Move(line.span, cards, line.into))

    def _acting(self, line: Statement) -> Block:
        things = list(line.operands(*_MOVED))
        things += [getattr(line, name)] if (name := _ACTED_ON.get(type(line))) else []
        first: list[Statement] = []
        singles: list[Expr] = []

        def changed(operand: Expr) -> Expr:
            if not any(operand is thing for thing in things):
                return operand
            if operand.type in ITEM_OF:
                return self.sifted(operand)
            if uses_chance(operand):
                kept = Read(Variable("", operand.type, may_be_absent=True))
                first.append(Assign(line.span, kept, operand))
                operand = kept
            singles.append(operand)
            return operand

        line = line.rewritten(changed) if things else line
        return (*first, *self._unless(singles, line))

    def _unless(self, things: list[Expr], line: Statement) -> Block:
        tests = [test for thing in things if (test := self.is_spared(thing))]
        return (If(line.span, Not(reduce(Or, tests)), (line,)),) if tests else (line,)
