"""Checks blocks, and the lines that decide what happens next and for whom."""

from __future__ import annotations

from dataclasses import replace

from attrs import evolve

from rulesrun.check.choices import Choices
from rulesrun.check.coercion import as_list, present, snapshot
from rulesrun.check.context import Context, Lifted, Scope
from rulesrun.check.dispatch import Checks
from rulesrun.check.effects import Effects, Steps
from rulesrun.check.expressions import Expressions
from rulesrun.check.misreadings import shared_unevenly
from rulesrun.check.phrases import use_phrase
from rulesrun.check.refills import with_refills
from rulesrun.check.rows import as_called, is_a_place
from rulesrun.check.teaching import Wordings
from rulesrun.check.teams import one_from_each, refuse_repeating
from rulesrun.ir.declaring import Block, Expr, Statement
from rulesrun.ir.effects import IN_ORDER, OPENLY, Move, Refill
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
from rulesrun.syntax import nodes
from rulesrun.syntax.diagnostics import RulesError, mistake
from rulesrun.syntax.parser import stray_otherwise, stray_prompt
from rulesrun.syntax.tree import Opener, Value, walk, wording_of

_checks: Checks[Statements, [Scope], Steps] = Checks()


class Statements:
    def __init__(self, context: Context, expressions: Expressions) -> None:
        self._context = context
        self._expressions = expressions
        self._typed = expressions.typed
        self._effects = Effects(context, expressions)
        self.choices = Choices(context, expressions)
        self.wordings = Wordings(context, expressions)

    def block(self, lines: tuple[nodes.Step, ...], scope: Scope) -> Block:
        steps: Steps = []
        on_show = ""
        for line in lines:
            inner = evolve(scope, allows_chance=True)
            if name := line.name_for_later:
                scope = evolve(scope, variables={**scope.variables, name.key: None})
            with self._context.recovering():
                checked = _checks.of(line)(self, line, inner)
                if isinstance(line, nodes.Move) and wording_of(line.cards) == on_show:
                    checked = [_in_the_open(step) for step in checked]
                self.wordings.prompt(line, checked, inner)
                steps += checked
                if name:
                    scope = scope.binding(_named_in(checked[-1]))
            if isinstance(line, nodes.Reveal) and line.audience is None:
                on_show = wording_of(line.cards)
            elif not isinstance(line, nodes.Say | nodes.Set | nodes.Adjusting):
                on_show = ""
        return tuple(steps)

    @_checks(nodes.Heading)
    def _heading(self, line: nodes.Heading, scope: Scope) -> Steps:
        hint = "It goes at the top of an `action` or `reaction`, before the effect."
        if isinstance(line, nodes.Detail):
            hint = "Put `define` at the left margin. For a value within a block, use `let`."
        raise mistake("This line is out of place.", line.span, hint)

    @_checks(nodes.Otherwise)
    def _otherwise(self, line: nodes.Otherwise, scope: Scope) -> Steps:
        """It gets this far only after a colon."""
        raise RulesError(stray_otherwise(line))

    @_checks(nodes.Prompt)
    def _prompt(self, line: nodes.Prompt, scope: Scope) -> Steps:
        """It gets this far only with no line below it."""
        raise RulesError(stray_prompt(line))

    @_checks(nodes.Effect)
    def _effect(self, line: nodes.Effect, scope: Scope) -> Steps:
        lifted = Lifted()
        steps = self._effects.check(line, evolve(scope, lifted=lifted))
        steps = steps if isinstance(line, nodes.Say) else self._refilling(steps, scope)
        return self._for_each_named(line, lifted, steps)

    @_checks(nodes.Said)
    def _said(self, line: nodes.Said, scope: Scope) -> Steps:
        lifted = Lifted()
        inner = evolve(scope, lifted=lifted)
        steps = use_phrase(self._context, line, inner, self._expressions.value, self.block)
        return self._for_each_named(line, lifted, steps)

    def _for_each_named(self, line: nodes.Step, lifted: Lifted, steps: Steps) -> Steps:
        if lifted.variable is None or lifted.players is None:
            return steps
        if lifted.quantifier != "each" and lifted.variable.type is Type.ZONE:
            message = f"`{lifted.quantifier}` doesn't say which pile this line is for."
            raise mistake(message, line.span, "Write `each`, or `choose` a pile first.")
        if lifted.quantifier != "each":
            kinds = nodes.Quantified | nodes.QuantifiedPile
            words = next(part for part in walk(line) if isinstance(part, kinds))
            message = f"`{words.span.text}` doesn't say who this line is for."
            hint = "Write `each player`, or `choose` one first."
            if isinstance(words, nodes.Quantified) and words.other:
                hint = "Above this, write `choose another player`. That is then `the player`."
            raise mistake(message, line.span, hint)
        refuse_repeating(steps, lifted.variable)
        if isinstance(line, nodes.Effect):
            self._context.misreadings += shared_unevenly(line, steps, self._context.rules)
        return [ForEach(line.span, lifted.variable, lifted.players, tuple(steps))]

    def _refilling(self, steps: Steps, scope: Scope) -> Steps:
        return with_refills(steps, self._context.rules, scope.is_at_once)

    def _guarded(self, node: Value, type: Type, scope: Scope, who: str) -> Expr:
        """Checks the head of a block. After a mistake in it, the block is still checked."""
        with self._context.recovering():
            return self._typed(node, type, scope, who)
        return Constant(0, type)

    def _loop(self, line: Opener[nodes.Step], scope: Scope) -> tuple[object, Block]:
        label = object()
        return label, self.block(line.body, evolve(scope, loop=label))

    @_checks(nodes.Unread)
    def _unread(self, line: nodes.Unread, scope: Scope) -> Steps:
        return []

    @_checks(nodes.DoNothing)
    def _do_nothing(self, line: nodes.DoNothing, scope: Scope) -> Steps:
        return []

    @_checks(nodes.EarlierLines)
    def _earlier_lines(self, line: nodes.EarlierLines, scope: Scope) -> Steps:
        return list(self.block(line.body, scope))

    @_checks(nodes.AsBefore)
    def _as_before(self, line: nodes.AsBefore, scope: Scope) -> Steps:
        hint = "It belongs under a line that starts with `change`."
        raise mistake("There are no earlier lines for `as before` to stand for.", line.span, hint)

    @_checks(nodes.Rewording)
    @_checks(nodes.RemoveLine)
    def _line_edit(self, line: nodes.LineEdit, scope: Scope) -> Steps:
        hint = "It belongs directly under a line like `change phase Deal`, in a variant."
        raise mistake("There are no earlier lines here to edit.", line.span, hint)

    @_checks(nodes.Let)
    def _let(self, line: nodes.Let, scope: Scope) -> Steps:
        value = self._expressions.value(line.value, scope)
        value = value if is_a_place(self._context.rules, value) else snapshot(value)
        if value.type is Type.NOTHING:
            hint = "Start it with a real value; it can be set to `nothing` later."
            raise mistake(
                f"I can't tell what `{line.name.text}` is to hold.", line.value.span, hint
            )
        variable = self._context.variable(
            line.name, value.type, is_settable=True, may_be_absent=True
        )
        return self._refilling([Assign(line.span, Read(variable), value)], scope)

    @_checks(nodes.Choose)
    def _choose(self, line: nodes.Choose, scope: Scope) -> Steps:
        if if_any := line.if_any:
            hint = "Here, put the choice under `if LIST is not empty`."
            raise mistake("`if any` is for the choices at the top of an action.", if_any.span, hint)
        return self._refilling([self.choices.choose(line, scope)], scope)

    @_checks(nodes.Call)
    def _call(self, line: nodes.Call, scope: Scope) -> Steps:
        return self._refilling([self.choices.call(line, scope)], scope)

    @_checks(nodes.TakeActions)
    def _take_actions(self, line: nodes.TakeActions, scope: Scope) -> Steps:
        budget = self._typed(line.count, Type.NUMBER, scope, "`take ... actions`")
        player = scope.player(line.span, "Taking actions")
        optional = Variable("", Type.TRUTH) if line.up_to else None
        return [
            Offer(line.span, player, self.choices.actions(line.menu), budget, was_made=optional)
        ]

    @_checks(nodes.May)
    def _may(self, line: nodes.May, scope: Scope) -> Steps:
        span, was_made = line.span, Variable("", Type.TRUTH)
        steps = _checks.of(line.step)(self, line.step, scope)
        body_scope = scope
        then: Steps = []
        refills: Steps = []
        if (
            steps
            and not isinstance(line.step, nodes.Said)
            and isinstance(steps[-1], Choose | Offer)
            and all(isinstance(step, Refill) for step in steps[:-1])
        ):
            refills = steps[:-1]
            question: Choose | Offer | Confirm = replace(steps[-1], was_made=was_made)
            if isinstance(question, Choose):
                body_scope = scope.binding(question.variable)
        else:
            wording = line.step.span.text
            text = self._context.text(Template((wording[0].upper() + wording[1:],)))
            if line.step.name_for_later:
                body_scope = scope.binding(_named_in(steps[-1]))
            question = Confirm(span, scope.player(span, "`may`"), text, was_made)
            then = steps
        body = (*then, *self.block(line.body, body_scope))
        otherwise = self.block(line.otherwise, scope)
        return [*refills, question, If(span, Read(was_made), body, otherwise)]

    @_checks(nodes.If)
    def _if(self, line: nodes.If, scope: Scope) -> Steps:
        condition = self._guarded(line.test, Type.TRUTH, scope, "`if`")
        body, otherwise = self.block(line.body, scope), self.block(line.otherwise, scope)
        return [If(line.span, condition, body, otherwise)]

    @_checks(nodes.Repeat)
    def _repeat(self, line: nodes.Repeat, scope: Scope) -> Steps:
        times = self._guarded(line.count, Type.NUMBER, scope, "`repeat`")
        span, left = line.span, Read(Variable("", Type.NUMBER))
        label, body = self._loop(line, scope)
        count_down = Assign(span, left, Subtract(left, Constant(1)))
        loop = While(span, MoreThan(left, Constant(0)), (count_down, *body))
        return self._refilling([Assign(span, left, times), Labelled(span, label, (loop,))], scope)

    @_checks(nodes.RepeatUntil)
    def _repeat_until(self, line: nodes.RepeatUntil, scope: Scope) -> Steps:
        goes_on = Not(self._guarded(line.test, Type.TRUTH, scope, "`until`"))
        label, body = self._loop(line, scope)
        return [Labelled(line.span, label, (While(line.span, goes_on, body),))]

    @_checks(nodes.RepeatForever)
    def _repeat_forever(self, line: nodes.RepeatForever, scope: Scope) -> Steps:
        label, body = self._loop(line, scope)
        return [Labelled(line.span, label, (While(line.span, YES, body),))]

    @_checks(nodes.TakeAny)
    def _take_any(self, line: nodes.TakeAny, scope: Scope) -> Steps:
        span, acted = line.span, Variable("", Type.TRUTH)
        player, done = scope.player(span, "Taking actions"), object()
        offer = Offer(
            span, player, self.choices.actions(line.menu), was_made=acted, is_open_ended=True
        )
        one_more = (offer, If(span, Read(acted), (), (Leave(span, done),)))
        return [Labelled(span, done, (While(span, YES, one_more),))]

    @_checks(nodes.ForEach)
    def _for_each(self, line: nodes.ForEach, scope: Scope) -> Steps:
        listed = as_list(self._expressions.value(line.source, scope), line.source, "`for each`")
        items = snapshot(as_called(self._context, listed, line.name))
        variable = self._context.variable(line.name, ITEM_OF[items.type])
        label, body = self._loop(line, scope.binding(variable))
        loop = self._refilling([ForEach(line.span, variable, items, body)], scope)
        return [Labelled(line.span, label, tuple(loop))]

    @_checks(nodes.InTurn)
    def _in_turn(self, line: nodes.InTurn, scope: Scope) -> Steps:
        span, player = line.span, Variable("me", Type.PLAYER)
        players: Expr = Around(self._first_player(line.first, scope))
        if line.other:
            me = ListOf((scope.player(line.other.span, "`other`"),), Type.PLAYERS)
            players = Without(players, me)
        label, body = self._loop(line, evolve(scope, me=Read(player)))
        is_in = Contains(Players(), Read(player))
        return [Labelled(span, label, (ForEach(span, player, players, (If(span, is_in, body),)),))]

    @_checks(nodes.AtOnce)
    def _at_once(self, line: nodes.AtOnce, scope: Scope) -> Steps:
        if scope.is_at_once:
            hint = "Put it after the first one, at the same indent."
            raise mistake("One `each player at once` can't be inside another.", line.span, hint)
        player = Variable("me", Type.PLAYER)
        players: Expr = Players()
        if line.other:
            players = self._expressions.other_players(line.other, scope)
        inner = evolve(scope, me=Read(player), is_at_once=True, loop=None)
        return [AtOnce(line.span, player, players, self.block(line.body, inner))]

    @_checks(nodes.Turns)
    def _turns(self, line: nodes.Turns, scope: Scope) -> Steps:
        self._context.has_turns = True
        player, start = Variable("me", Type.PLAYER), self._first_player(line.first, scope)
        is_over = self._guarded(line.until, Type.TRUTH, scope, "`until`") if line.until else NO
        body = self.block(line.body, evolve(scope, me=Read(player), loop=None))
        return [Turns(line.span, player, start, is_over, body)]

    def _first_player(self, first: Value | None, scope: Scope) -> Expr:
        if first:
            return present(self._guarded(first, Type.PLAYER, scope, "`starting with`"))
        # A phase may be run with no player, and then the first seat starts.
        return OrFirstSeat(scope.me_or_nobody)

    @_checks(nodes.As)
    def _as(self, line: nodes.As, scope: Scope) -> Steps:
        player = Variable("me", Type.PLAYER)
        if wording_of(line.who) == "each team" and self._context.rules.teams:
            players = one_from_each(self._context.rules, Players(), scope)
        else:
            players = self._guarded(line.who, Type.PLAYERS, scope, "`as`")
        body = self.block(line.body, evolve(scope, me=Read(player)))
        match players:
            case ListOf(items=[one]) | ListIfPresent(item=one):
                is_someone = AtLeast(Read(player), Constant(0))
                return [Assign(line.span, Read(player), one), If(line.span, is_someone, body)]
        return [ForEach(line.span, player, players, body)]

    @_checks(nodes.Together)
    def _together(self, line: nodes.Together, scope: Scope) -> Steps:
        orderer = (
            self._guarded(line.orderer, Type.PLAYER, scope, "`chooses`") if line.orderer else NOBODY
        )
        return [Together(line.span, orderer, self.block(line.body, scope))]

    @_checks(nodes.End)
    def _end(self, line: nodes.End, scope: Scope) -> Steps:
        routine = self._context.routines.get(line.stretch.key)
        if label := self._context.built_in_stretch(line.stretch):
            return [Leave(line.span, label)]
        if routine is None:
            known = [GAME, TURN, *(routine.name for routine in self._context.routines.values())]
            raise self._context.unknown(line.stretch, known, "phase or action")
        return [Leave(line.span, self._context.mention(line.stretch.span, routine))]

    @_checks(nodes.StopTurns)
    def _stop_turns(self, line: nodes.StopTurns, scope: Scope) -> Steps:
        return [Leave(line.span, TURNS)]

    @_checks(nodes.StopRepeating)
    def _stop_repeating(self, line: nodes.StopRepeating, scope: Scope) -> Steps:
        if scope.loop is None:
            hint = "Elsewhere write `stop taking turns`, `end the turn` or `end PHASE`."
            message = "This line is not inside `repeat`, `for each` or `each player in turn`."
            raise mistake(message, line.span, hint)
        return [Leave(line.span, scope.loop)]


_checks.must_cover(nodes.Step)


def _in_the_open(step: Statement) -> Statement:
    """Everyone can follow cards that are revealed and then moved straight away."""
    if isinstance(step, ForEach):
        return replace(step, body=tuple(map(_in_the_open, step.body)))
    return (
        replace(step, manner=step.manner & ~IN_ORDER | OPENLY) if isinstance(step, Move) else step
    )


def _named_in(step: Statement) -> Variable:
    variable = step.variable if isinstance(step, Choose | Draw) else None
    if isinstance(step, Assign) and isinstance(step.target, Read):
        variable = step.target.variable
    if variable is None:
        raise mistake("One name can't stand for each player's cards.", step.span, "Leave it out.")
    return variable
