"""Expands checked statements into the IR: choices, offers, draws, and the rules they set off."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from attrs import evolve

from rulesrun.check import typed
from rulesrun.check.coercion import convert
from rulesrun.check.model import ACTIONS_LEFT, Routine, Trigger
from rulesrun.check.typed import (
    ABSENT,
    GAME,
    ITEM_OF,
    NOBODY,
    TURN,
    YES,
    Assign,
    Block,
    Choose,
    Do,
    Expr,
    ForEach,
    If,
    Labelled,
    Leave,
    Statement,
    Type,
    Variable,
    While,
    make,
    source_zones,
)
from rulesrun.lower.ir import (
    ANSWER,
    WAS_ANSWERED,
    Steps,
    Suspend,
    actions_left,
    evaluate,
    temporary,
    truth,
)
from rulesrun.lower.operations import LOOPS, MOVES_CARDS
from rulesrun.lower.turn_order import expand_at_once, expand_turns
from rulesrun.runtime import program as layout
from rulesrun.runtime.program import ENDING, FORCED, FREE, PAID, TOGETHER, Program, Site
from rulesrun.runtime.zones import FEW_CARDS
from rulesrun.syntax.diagnostics import Span

_PARTS_IN_A_STEP = 8
_LONG_BLOCK = 8
_KINDS = {
    Type.PLAYER: layout.PLAYERS,
    Type.NUMBER: layout.NUMBERS,
    Type.NAME: layout.NAMES,
    Type.TRUTH: layout.TRUTHS,
    Type.COMBO: layout.COMBOS,
}


def _is_open_ended(choice: Choose) -> bool:
    return (
        choice.least is not None
        and choice.most is not None
        and choice.least.args != choice.most.args
    )


def _parts_with(lines: Sequence[Statement], cards: Variable) -> bool:
    first = next((line for line in lines if not isinstance(line, Assign)), None)
    if isinstance(first, If):
        return _parts_with(first.body, cards) and _parts_with(first.otherwise, cards)
    if not isinstance(first, Do):
        return False
    is_parting = first.op in MOVES_CARDS or (first.op == "reveal" and first.args[1].op == "table")
    return is_parting and cards in typed.variables_in(first.args)


class Expander:
    """With `is_for_tests`, it also marks lines as they run and can pause at phases and turns."""

    def __init__(self, program: Program, is_for_tests: bool) -> None:
        self.program = program
        self.is_for_tests = is_for_tests
        self.rules = rules = program.rules
        self._has_card_triggers = any(trigger.faces for trigger in rules.triggers)
        parts = [part for routine in rules.routines for part in typed.walk(routine.body)]
        self._left = {part.label for part in parts if isinstance(part, Leave)} | {GAME}
        self._take_turns = sum(isinstance(part, typed.Turns) for part in parts)
        self._triggers: dict[tuple[str, Any], list[Trigger]] = {}
        for trigger in rules.triggers:
            for subject in trigger.subjects:
                self._triggers.setdefault((trigger.happening, subject), []).append(trigger)
        self._move_one = "move_one_of_few" if rules.card_count <= FEW_CARDS else "move_one"
        self.has_reactions = any(routine.reacts_to for routine in rules.routines)
        self._covered: dict[Span, int] = {}

    def block(self, statements: Sequence[Statement]) -> Block:
        steps: Steps = []
        for index, statement in enumerate(statements):
            steps += self.cover(statement.span)
            steps += getattr(self, f"_{type(statement).__name__.lower()}")(statement)
            if isinstance(statement, Choose):
                following = statements[index + 1 : index + 5]
                if statement.was_made and following and isinstance(following[0], If):
                    hiding = self.hide_pick(statement, following[0].body)
                    steps.append(If(statement.span, statement.was_made.value, tuple(hiding)))
                else:
                    steps += self.hide_pick(statement, following)
        return tuple(steps)

    def hide_pick(self, choice: Choose, following: Sequence[Statement]) -> Steps:
        """Needless when the very next thing is to move the cards, or show them to all."""
        cards = convert(choice.variable.value, Type.CARDS)
        if cards is None or choice.into or _parts_with(following, choice.variable):
            return []
        return [Do(choice.span, "hide_pick", (cards, choice.chooser))]

    def charge(self, span: Span, block: Block) -> Steps:
        """A long block counts as many steps, so that repeating it can't take for ever."""
        parts = [part.op if isinstance(part, Expr) else "" for part in typed.walk(block)]
        size = len(parts) // _PARTS_IN_A_STEP + sum(_LONG_BLOCK for op in parts if op in LOOPS)
        return [Do(span, "spend", (size,))] if size >= _LONG_BLOCK else []

    def cover(self, span: Span) -> Steps:
        if not self.is_for_tests:
            return []
        if span not in self._covered:
            self._covered[span] = len(self.program.coverable)
            self.program.coverable.append(span)
        return [Do(span, "cover", (self._covered[span],))]

    def labelled(self, span: Span, label: Any, body: Iterable[Statement]) -> Steps:
        if label not in self._left:
            return list(body)
        # Leaving may cut short a `take turns` or a `together` further in.
        may_cut_turns = self._take_turns > (label is TURN) and (
            isinstance(label, Routine) or label in ENDING
        )
        tidying = [Suspend(span, "end_turns")] if may_cut_turns else []
        return [Labelled(span, label, tuple(body)), *tidying, *self.fire_waiting(span)]

    def ending(self, span: Span, label: str, me: Expr = NOBODY) -> Steps:
        rules = self.fire("ends", label, me)
        return [Labelled(span, ENDING[label], tuple(rules))] if rules else []

    def triggers(self, happening: str, subject: Any) -> list[Trigger]:
        return self._triggers.get((happening, subject), [])

    def fire(self, happening: str, subject: Any, me: Expr = NOBODY, it: Expr = NOBODY) -> Steps:
        return [
            If(t.routine.span, evaluate(t.condition, me, it), (self.run(t, me, it),))
            for t in self.triggers(happening, subject)
            if not t.is_instead
        ]

    def run(self, trigger: Trigger, me: Expr, it: Expr) -> Statement:
        return Suspend(trigger.routine.span, "call", (trigger.routine.id, me, it))

    def fire_waiting(self, span: Span, orderer: Expr = NOBODY) -> Steps:
        if not self._has_card_triggers:
            return []
        return [If(span, truth("has_waiting"), (Suspend(span, "fire_waiting", (orderer,)),))]

    def kind_of(self, source: Expr) -> int:
        item = ITEM_OF[source.type]
        if item is not Type.CARD:
            return _KINDS[item]
        is_one_zone = source_zones(source, self.rules.functions)
        return layout.CARDS_OF_ONE_ZONE if is_one_zone else layout.CARDS

    def ask(self, choice: Choose, source: Expr) -> Steps:
        """Asks for a choice among `source`, and stores the answer."""
        span, chosen = choice.span, choice.variable.value
        is_cards = source.type is Type.CARDS
        site = self._site(
            "choose",
            span,
            choice.variable.name,
            choice.was_made,
            is_quiet=choice.is_secret or _is_open_ended(choice),
            is_about_cards=is_cards,
            is_ordering=choice.is_ordering,
        )
        question = (
            site,
            choice.chooser,
            self.kind_of(choice.source),
            source,
            choice.into or ABSENT,
        )
        made = [Assign(span, choice.was_made.value, WAS_ANSWERED)] if choice.was_made else []
        if choice.least is None:
            store = Assign(span, chosen, ANSWER)
            return [
                Suspend(
                    span, "choose_held" if self._is_from_a_hand(choice) else "choose", question
                ),
                *made,
                If(span, WAS_ANSWERED, (store,)) if made else store,
            ]
        done = object()
        one_more = (
            Suspend(span, "choose_more", (*question, chosen, choice.least, choice.most)),
            *made,
            If(span, truth("not", ANSWER), (Leave(span, done),)),
            Assign(span, chosen, make("join", chosen.type, chosen, ANSWER)),
            If(
                span,
                truth("at_least", make("count", Type.NUMBER, chosen), choice.most),
                (Leave(span, done),),
            ),
        )
        start = Assign(span, chosen, make("list", chosen.type))
        return [start, Labelled(span, done, (While(span, YES, one_more),))]

    def _is_from_a_hand(self, choice: Choose) -> bool:
        zones = (
            source_zones(choice.source, self.rules.functions)
            if choice.source.type is Type.CARDS
            else None
        )
        is_hand = zones and all(
            z.op == "zone" and z.args[0].sight == "seen by owner" for z in zones
        )
        return bool(is_hand) and choice.was_made is None and not self.program.has_twins

    def move_chosen(self, choice: Choose, is_told: bool) -> Steps:
        if choice.into is None:
            return []
        cards = convert(choice.variable.value, Type.CARDS)
        if choice.variable.type is Type.CARD:
            return [Do(choice.span, self._move_one, (choice.variable.value, choice.into, is_told))]
        return [
            Do(
                choice.span,
                "move_in_order" if choice.least else "move",
                (cards, choice.into, is_told),
            )
        ]

    def _site(
        self, kind: str, span: Span, noun: str, was_made: Variable | None, **traits: bool
    ) -> int:
        is_optional = was_made is not None
        traits["is_quiet"] = is_optional or traits.get("is_quiet", False)
        self.program.sites.append(Site(kind, span, noun, is_optional, **traits))
        return len(self.program.sites) - 1

    def check_endings(self, span: Span) -> Steps:
        return [
            If(
                ending.span,
                truth("and", evaluate(ending), truth("is_settled")),
                (Leave(span, GAME),),
            )
            for ending in self.rules.endings
        ]

    def _do(self, line: Do) -> Steps:
        if line.op == "move" and line.args[0].op == "list" and len(line.args[0].args) == 1:
            one = Do(line.span, self._move_one, (*line.args[0].args, line.args[1], True))
            return [one, *self.fire_waiting(line.span)]
        player = Variable("", Type.PLAYER)
        if line.op == "eliminate" and (farewell := self.fire("eliminated", GAME, player.value)):
            before, players = temporary(Type.PLAYERS), make("players", Type.PLAYERS)
            gone = make("without", Type.PLAYERS, before, players)
            return [
                Assign(line.span, before, players),
                line,
                ForEach(line.span, player, gone, tuple(farewell)),
            ]
        return [line, *(self.fire_waiting(line.span) if line.op in MOVES_CARDS else ())]

    def _assign(self, line: Assign) -> Steps:
        if line.target.op != "counter" or not self.triggers("changes", line.target.args[0]):
            return [line]
        span, (counter, holder) = line.span, line.target.args
        whose, before = temporary(), temporary(line.target.type)
        target = make("counter", line.target.type, counter, whose)
        me, it = (whose if counter.holder == kind else NOBODY for kind in ("player", "card"))
        return [
            Assign(span, whose, holder),
            Assign(span, before, target),
            evolve(line, target=target),
            If(
                span,
                truth("equal", before, target),
                (),
                tuple(self.fire("changes", counter, me, it)),
            ),
        ]

    def _leave(self, line: Leave) -> Steps:
        return [line]

    def _if(self, line: If) -> Steps:
        return [evolve(line, body=self.block(line.body), otherwise=self.block(line.otherwise))]

    def _while(self, line: While | ForEach) -> Steps:
        return [evolve(line, body=(*self.charge(line.span, line.body), *self.block(line.body)))]

    _foreach = _while

    def _labelled(self, line: Labelled) -> Steps:
        return self.labelled(line.span, line.label, self.block(line.body))

    def _call(self, line: typed.Call) -> Steps:
        routine = line.routine
        if line.me.op == "some_player" and not routine.uses_me:
            line = evolve(line, me=line.me.args[0])
        if not routine.is_announced:
            return [Suspend(line.span, "call", (routine.id, line.me, NOBODY, *line.args))]
        args = (routine.id, line.me, FORCED if line.is_forced else FREE, *line.args)
        return [Suspend(line.span, "start_with", args)]

    def _choose(self, line: Choose) -> Steps:
        span, chosen = line.span, line.variable.value
        then = self.move_chosen(line, is_told=True)
        then += self.fire_waiting(span) if then else []
        if chosen.type not in (Type.CARD, Type.CARDS) and not line.into:
            told = (line.chooser, list(Type).index(chosen.type), chosen, line.is_secret)
            then.append(Do(span, "tell_choice", told))
        if line.was_made:
            then = [If(span, line.was_made.value, tuple(then))]
        return [*self.ask(line, line.source), *then]

    def _confirm(self, line: typed.Confirm) -> Steps:
        site = self._site("confirm", line.span, "", line.was_made)
        return [
            Suspend(line.span, "confirm", (site, line.player, line.text)),
            Assign(line.span, line.was_made.value, WAS_ANSWERED),
        ]

    def _offer(self, line: typed.Offer) -> Steps:
        span, player = line.span, line.player
        mode = PAID if line.budget else FORCED if line.is_forced else FREE
        site = self._site(
            "action",
            span,
            "",
            line.was_made,
            has_budget=mode == PAID,
            is_one_of_many=mode == PAID or line.is_open_ended,
        )
        question = Suspend(span, "offer", (site, player, tuple(a.id for a in line.actions), mode))
        if line.first:
            question = evolve(question, op="offer_with", args=(*question.args, line.first))
        if line.card:
            question = evolve(question, op="offer_card", args=(*question.args, line.card))
        act = (Suspend(span, "start", (ANSWER, player, NOBODY, mode)), *self.check_endings(span))
        if line.budget is None:
            if line.was_made is None:
                return [question, If(span, WAS_ANSWERED, act)] if line.card else [question, *act]
            return [
                question,
                Assign(span, line.was_made.value, WAS_ANSWERED),
                If(span, WAS_ANSWERED, act),
            ]
        stop = Do(span, "set_value", (ACTIONS_LEFT, player, 0))
        is_in = truth("contains", make("players", Type.PLAYERS), player)
        goes_on = truth("and", truth("more_than", actions_left(player), 0), is_in)
        outer = temporary()
        return [
            Assign(span, outer, actions_left(player)),
            Do(span, "set_value", (ACTIONS_LEFT, player, line.budget)),
            While(span, goes_on, (question, If(span, WAS_ANSWERED, act, (stop,)))),
            Do(span, "set_value", (ACTIONS_LEFT, player, outer)),
        ]

    def _draw(self, line: typed.Draw) -> Steps:
        span, left, card, enough = line.span, temporary(), temporary(Type.CARD), object()
        if not self._has_card_triggers and line.variable is None:
            return [Do(span, "take", (line.count, line.eligible, line.source, line.into))]
        drawn = temporary(Type.CARDS)
        with_card = make("join", drawn.type, drawn, make("list", drawn.type, card))
        one_more = (
            Assign(
                span,
                card,
                make("draw", Type.CARD, line.player, line.eligible, line.source, line.into),
            ),
            If(span, truth("equal", card, ABSENT), (Leave(span, enough),)),
            If(span, truth("at_least", card, 0), (Assign(span, drawn, with_card),)),
            Assign(span, left, make("subtract", Type.NUMBER, left, 1)),
            *self.fire_waiting(span),
        )
        steps = [
            Assign(span, left, line.count),
            Assign(span, drawn, make("list", drawn.type)),
            Labelled(span, enough, (While(span, truth("more_than", left, 0), one_more),)),
            *self.fire_waiting(span),
        ]
        if line.variable:
            is_one = line.variable.type is Type.CARD
            named = make("first", Type.CARD, drawn, ABSENT) if is_one else drawn
            steps.append(Assign(span, line.variable.value, named))
        return steps

    def _together(self, line: typed.Together) -> Steps:
        body = Labelled(line.span, TOGETHER, self.block(line.body))
        return [body, *self.fire_waiting(line.span, line.orderer)]

    def _atonce(self, line: typed.AtOnce) -> Steps:
        return expand_at_once(self, line)

    def _turns(self, line: typed.Turns) -> Steps:
        return expand_turns(self, line)
