"""Checks blocks, and the lines that decide what happens next and for whom."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from attrs import evolve

from rulesrun.check.choices import Choices
from rulesrun.check.coercion import as_list, present, snapshot
from rulesrun.check.context import Context, Lifted, Scope
from rulesrun.check.effects import Effects, Steps
from rulesrun.check.expressions import Expressions
from rulesrun.check.misreadings import shared_unevenly
from rulesrun.check.refills import with_refills
from rulesrun.ir.declaring import Block, Expr, Statement
from rulesrun.ir.effects import OPENLY, Move, Refill
from rulesrun.ir.lists import Contains, ListIfPresent, ListOf, Without
from rulesrun.ir.rules import Template
from rulesrun.ir.steps import (
    GAME,
    TURN,
    TURNS,
    Assign,
    AtOnce,
    Choose,
    Confirm,
    Draw,
    ForEach,
    If,
    Labelled,
    Leave,
    Offer,
    Together,
    Turns,
    While,
)
from rulesrun.ir.types import ITEM_OF, Type, Variable
from rulesrun.ir.values import (
    NO,
    NOBODY,
    YES,
    Around,
    AtLeast,
    Constant,
    MoreThan,
    Not,
    OrFirstSeat,
    Players,
    Read,
    Subtract,
)
from rulesrun.syntax.diagnostics import mistake
from rulesrun.syntax.tree import Command, Name, Node, Phrase, wording_of

HEADINGS = frozenset(
    {
        "reacts_to",
        "only_if",
        "costs",
        "counts_as",
        "no_reactions",
        "only_once",
        "description",
        "detail",
        "then",
    }
)


class Statements:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context = context
        self._expressions = expressions
        self._typed = expressions.typed
        self._effects = Effects(context, expressions)
        self.choices = Choices(context, expressions)

    def block(self, commands: tuple[Command, ...], scope: Scope) -> Block:
        steps: Steps = []
        on_show = ""
        for command in commands:
            inner = evolve(scope, allows_chance=True)
            if name := named_by(command):
                scope = evolve(scope, variables={**scope.variables, name.key: None})
            with self._context.recovering():
                checked = self._command(command, inner)
                if command.verb == "move" and wording_of(command.parts[0]) == on_show:
                    checked = [_in_the_open(step) for step in checked]
                steps += checked
                if name:
                    scope = scope.binding(_named_in(checked[-1]))
            if command.verb not in ("say", "set", "add", "subtract"):
                is_public = command.verb == "reveal" and command.parts[2] is None
                on_show = wording_of(command.parts[1]) if is_public else ""
        return tuple(steps)

    def _command(self, command: Command, scope: Scope) -> Steps:
        if command.verb in HEADINGS:
            hint = "It goes at the top of an `action` or `reaction`, before the effect."
            if command.verb == "detail":
                hint = "Put `define` at the left margin. For a value within a block, use `let`."
            raise mistake("This line is out of place.", command.span, hint)
        if flow := getattr(self, f"_{command.verb}_line", None):
            steps: Steps = flow(command, scope, *command.parts)
            is_step = command.verb in ("let", "choose", "call", "repeat")
            return self._refilling(steps, scope) if is_step else steps
        lifted = Lifted()
        effect = getattr(self._effects, "pass_" if command.verb == "pass" else command.verb)
        steps = effect(command.span, evolve(scope, lifted=lifted), *command.parts)
        steps = steps if command.verb == "say" else self._refilling(steps, scope)
        if lifted.variable is None or lifted.players is None:
            return steps
        if lifted.quantifier != "each":
            message = f"`{lifted.quantifier} player` doesn't say who this line is for."
            raise mistake(message, command.span, "Write `each player`, or `choose` one first.")
        self._context.misreadings += shared_unevenly(command, steps, self._context.rules)
        return [ForEach(command.span, lifted.variable, lifted.players, tuple(steps))]

    def _refilling(self, steps: Steps, scope: Scope) -> Steps:
        return with_refills(steps, self._context.rules, scope.is_at_once)

    def _guarded(self, node: Node, type: Type, scope: Scope, who: str) -> Expr:
        """Checks the head of a block. After a mistake in it, the block is still checked."""
        with self._context.recovering():
            return self._typed(node, type, scope, who)
        return Constant(0, type)

    def _loop(self, command: Command, scope: Scope) -> tuple[object, Block]:
        label = object()
        return label, self.block(command.body, evolve(scope, loop=label))

    def _unread_line(self, command: Command, scope: Scope) -> Steps:
        return []

    def _do_nothing_line(self, command: Command, scope: Scope) -> Steps:
        return []

    def _block_line(self, command: Command, scope: Scope) -> Steps:
        return list(self.block(command.body, scope))

    def _as_before_line(self, command: Command, scope: Scope) -> Steps:
        hint = "It belongs under a line that starts with `change`."
        raise mistake(
            "There are no earlier lines for `as before` to stand for.", command.span, hint
        )

    def _let_line(self, command: Command, scope: Scope, name: Name, node: Node) -> Steps:
        value = snapshot(self._expressions.value(node, scope))
        if value.type is Type.NOTHING:
            hint = "Start it with a real value; it can be set to `nothing` later."
            raise mistake(f"I can't tell what `{name.text}` is to hold.", node.span, hint)
        variable = self._context.variable(name, value.type, is_settable=True, may_be_absent=True)
        return [Assign(command.span, Read(variable), value)]

    def _choose_line(self, command: Command, scope: Scope, *parts: Any) -> Steps:
        if if_any := parts[-1]:
            hint = "Here, put the choice under `if LIST is not empty`."
            raise mistake("`if any` is for the choices at the top of an action.", if_any.span, hint)
        return [self.choices.choose(command, scope)]

    def _call_line(self, command: Command, scope: Scope, *parts: Any) -> Steps:
        return [self.choices.call(command, scope)]

    def _take_actions_line(
        self, command: Command, scope: Scope, up_to: Phrase | None, count: Node, menu: Any
    ) -> Steps:
        budget = self._typed(count, Type.NUMBER, scope, "`take ... actions`")
        player = scope.player(command.span, "Taking actions")
        optional = Variable("", Type.TRUTH) if up_to else None
        return [Offer(command.span, player, self.choices.actions(menu), budget, was_made=optional)]

    def _may_line(self, command: Command, scope: Scope, inner: Command) -> Steps:
        span, was_made = command.span, Variable("", Type.TRUTH)
        steps = self._command(inner, scope)
        body_scope = scope
        then: Steps = []
        refills: Steps = []
        if (
            steps
            and isinstance(steps[-1], Choose | Offer)
            and all(isinstance(step, Refill) for step in steps[:-1])
        ):
            refills = steps[:-1]
            question: Choose | Offer | Confirm = replace(steps[-1], was_made=was_made)
            if isinstance(question, Choose):
                body_scope = scope.binding(question.variable)
        else:
            wording = inner.span.text
            text = self._context.text(Template((wording[0].upper() + wording[1:],)))
            if named_by(inner):
                body_scope = scope.binding(_named_in(steps[-1]))
            question = Confirm(span, scope.player(span, "`may`"), text, was_made)
            then = steps
        body = (*then, *self.block(command.body, body_scope))
        otherwise = self.block(command.otherwise, scope)
        return [*refills, question, If(span, Read(was_made), body, otherwise)]

    def _if_line(self, command: Command, scope: Scope, test: Node) -> Steps:
        condition = self._guarded(test, Type.TRUTH, scope, "`if`")
        body, otherwise = self.block(command.body, scope), self.block(command.otherwise, scope)
        return [If(command.span, condition, body, otherwise)]

    def _repeat_line(self, command: Command, scope: Scope, count: Node) -> Steps:
        times = self._guarded(count, Type.NUMBER, scope, "`repeat`")
        span, left = command.span, Read(Variable("", Type.NUMBER))
        label, body = self._loop(command, scope)
        count_down = Assign(span, left, Subtract(left, Constant(1)))
        loop = While(span, MoreThan(left, Constant(0)), (count_down, *body))
        return [Assign(span, left, times), Labelled(span, label, (loop,))]

    def _repeat_until_line(self, command: Command, scope: Scope, test: Node) -> Steps:
        goes_on = Not(self._guarded(test, Type.TRUTH, scope, "`until`"))
        label, body = self._loop(command, scope)
        return [Labelled(command.span, label, (While(command.span, goes_on, body),))]

    def _repeat_forever_line(self, command: Command, scope: Scope) -> Steps:
        label, body = self._loop(command, scope)
        return [Labelled(command.span, label, (While(command.span, YES, body),))]

    def _take_any_line(self, command: Command, scope: Scope, menu: Any) -> Steps:
        span, acted = command.span, Variable("", Type.TRUTH)
        player, done = scope.player(span, "Taking actions"), object()
        offer = Offer(span, player, self.choices.actions(menu), was_made=acted, is_open_ended=True)
        one_more = (offer, If(span, Read(acted), (), (Leave(span, done),)))
        return [Labelled(span, done, (While(span, YES, one_more),))]

    def _for_each_line(self, command: Command, scope: Scope, name: Name, source: Node) -> Steps:
        items = snapshot(as_list(self._expressions.value(source, scope), source, "`for each`"))
        variable = self._context.variable(name, ITEM_OF[items.type])
        label, body = self._loop(command, scope.binding(variable))
        loop = self._refilling([ForEach(command.span, variable, items, body)], scope)
        return [Labelled(command.span, label, tuple(loop))]

    def _in_turn_line(
        self, command: Command, scope: Scope, other: Phrase | None, first: Node | None
    ) -> Steps:
        span, player = command.span, Variable("me", Type.PLAYER)
        players: Expr = Around(self._first_player(first, scope))
        if other:
            me = ListOf((scope.player(other.span, "`other`"),), Type.PLAYERS)
            players = Without(players, me)
        label, body = self._loop(command, evolve(scope, me=Read(player)))
        is_in = Contains(Players(), Read(player))
        return [Labelled(span, label, (ForEach(span, player, players, (If(span, is_in, body),)),))]

    def _at_once_line(self, command: Command, scope: Scope, other: Phrase | None) -> Steps:
        if scope.is_at_once:
            hint = "Put it after the first one, at the same indent."
            raise mistake("One `each player at once` can't be inside another.", command.span, hint)
        player = Variable("me", Type.PLAYER)
        players: Expr = Players()
        if other:
            players = self._expressions.other_players(other, scope)
        inner = evolve(scope, me=Read(player), is_at_once=True, loop=None)
        return [AtOnce(command.span, player, players, self.block(command.body, inner))]

    def _turns_line(
        self, command: Command, scope: Scope, first: Node | None, until: Node | None
    ) -> Steps:
        self._context.has_turns = True
        player, start = Variable("me", Type.PLAYER), self._first_player(first, scope)
        is_over = self._guarded(until, Type.TRUTH, scope, "`until`") if until else NO
        body = self.block(command.body, evolve(scope, me=Read(player), loop=None))
        return [Turns(command.span, player, start, is_over, body)]

    def _first_player(self, first: Node | None, scope: Scope) -> Expr:
        if first:
            return present(self._guarded(first, Type.PLAYER, scope, "`starting with`"))
        # A phase may be run with no player, and then the first seat starts.
        return OrFirstSeat(scope.me_or_nobody)

    def _as_line(self, command: Command, scope: Scope, who: Node) -> Steps:
        player = Variable("me", Type.PLAYER)
        players = self._guarded(who, Type.PLAYERS, scope, "`as`")
        body = self.block(command.body, evolve(scope, me=Read(player)))
        match players:
            case ListOf(items=[one]) | ListIfPresent(item=one):
                is_someone = AtLeast(Read(player), Constant(0))
                return [Assign(command.span, Read(player), one), If(command.span, is_someone, body)]
        return [ForEach(command.span, player, players, body)]

    def _together_line(self, command: Command, scope: Scope, who: Node | None) -> Steps:
        orderer = self._guarded(who, Type.PLAYER, scope, "`chooses`") if who else NOBODY
        return [Together(command.span, orderer, self.block(command.body, scope))]

    def _end_line(self, command: Command, scope: Scope, name: Name) -> Steps:
        routine = self._context.routines.get(name.key)
        if label := self._context.built_in_stretch(name):
            return [Leave(command.span, label)]
        if routine is None:
            known = [GAME, TURN, *(routine.name for routine in self._context.routines.values())]
            raise self._context.unknown(name, known, "phase or action")
        return [Leave(command.span, self._context.mention(name.span, routine))]

    def _stop_turns_line(self, command: Command, scope: Scope) -> Steps:
        return [Leave(command.span, TURNS)]

    def _stop_repeating_line(self, command: Command, scope: Scope) -> Steps:
        if scope.loop is None:
            hint = "Elsewhere write `stop taking turns`, `end the turn` or `end PHASE`."
            message = "This line is not inside `repeat`, `for each` or `each player in turn`."
            raise mistake(message, command.span, hint)
        return [Leave(command.span, scope.loop)]


def _in_the_open(step: Statement) -> Statement:
    """Everyone can follow cards that are revealed and then moved straight away."""
    if isinstance(step, ForEach):
        return replace(step, body=tuple(map(_in_the_open, step.body)))
    return replace(step, manner=OPENLY) if isinstance(step, Move) else step


def named_by(command: Command) -> Name | None:
    """The name that a line introduces for the lines after it."""
    place = {"let": 0, "choose": 2, "draw": -1}.get(command.verb)
    return None if place is None else command.parts[place]


def _named_in(step: Statement) -> Variable:
    variable = step.variable if isinstance(step, Choose | Draw) else None
    if isinstance(step, Assign) and isinstance(step.target, Read):
        variable = step.target.variable
    if variable is None:
        raise mistake("One name can't stand for each player's cards.", step.span, "Leave it out.")
    return variable
