"""What every part of lowering shares: the rules that things set off, and the questions asked."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

from rulesrun.engine import counters, flow, standing, turning, turns
from rulesrun.ir.declaring import Block, Expr, Statement, walk
from rulesrun.ir.effects import RestoreLater, SubtractLater
from rulesrun.ir.lists import Fixed, Loop
from rulesrun.ir.rules import HOLDS, Rules, Trigger
from rulesrun.ir.steps import GAME, TURN, If, Labelled, Leave, Offer, Routine, Turns
from rulesrun.ir.totals import CanTotal
from rulesrun.ir.types import Type
from rulesrun.ir.values import NOBODY, And, Evaluate
from rulesrun.lower.control import (
    GAME_ENDING,
    TURN_ENDING,
    Charge,
    Do,
    Enter,
    HasChanges,
    HasWaiting,
    Reach,
    Result,
    Steps,
    Yield,
    numbers,
)
from rulesrun.lower.secrets import SecretKeeper
from rulesrun.syntax.diagnostics import Span

_PARTS_IN_A_STEP = 8
_LONG_BLOCK = 8


@frozen
class Question:
    """A place where a player is asked something."""

    kind: Literal["choose", "action", "reaction", "confirm", "order"]
    noun: str = ""
    is_optional: bool = False
    # Others are not told who is being asked, since being asked may give away a card.
    is_quiet: bool = False
    is_about_cards: bool = False
    has_budget: bool = False
    is_one_of_many: bool = False
    is_ordering: bool = False
    is_open: bool = False
    menu: tuple[int, ...] = field(default=())
    span: Span | None = None
    # Of all that a `choose` gives.
    type: Type = Type.NOTHING
    total: CanTotal | None = None


class Context:
    """With `is_for_tests`, lines are marked as they run, and play can pause at phases and turns."""

    def __init__(self, rules: Rules, is_for_tests: bool) -> None:
        self.rules = rules
        self.is_for_tests = is_for_tests
        self.has_card_triggers = any(trigger.faces for trigger in rules.triggers)
        self.has_reactions = any(routine.reacts_to for routine in rules.routines)
        # In the order of the engine's own sites.
        self.questions = [Question("order", "", True, True), Question("reaction", "", True, True)]
        self._places = rules.places if any(zone.shows_top for zone in rules.zones) else []
        self.keeper = SecretKeeper(rules)
        self.coverable: dict[Span, int] = {}
        parts = [part for routine in rules.routines for part in walk(routine.body)]
        self._kinds = {type(part) for part in parts}
        self.has_budgets = any(isinstance(part, Offer) and part.budget for part in parts)
        self._left = {part.label for part in parts if isinstance(part, Leave)} | {GAME}
        self._take_turns = sum(isinstance(part, Turns) for part in parts)
        self._triggers: dict[tuple[str, object], list[Trigger]] = {}
        for trigger in rules.triggers:
            for subject in trigger.subjects:
                self._triggers.setdefault((trigger.happening, subject), []).append(trigger)

    @property
    def is_in_a_phase(self) -> bool:
        routine = self.keeper.routine
        return routine is not None and routine.kind in ("play", "phase")

    def has(self, *kinds: type[Statement]) -> bool:
        return not self._kinds.isdisjoint(kinds)

    def wear_off(self, span: Span, when: int, whose: Expr) -> Steps:
        if not self.has(RestoreLater, SubtractLater):
            return []
        return [If(span, HasChanges(), (Do(span, counters.wear_off, numbers(when, whose)),))]

    def site(self, question: Question) -> int:
        self.questions.append(question)
        return len(self.questions) - 1

    def charge(self, span: Span, block: Block) -> Steps:
        """A long block counts as many steps, so that repeating it can't take for ever."""
        parts = list(walk(block))
        loops = sum(isinstance(part, Loop) for part in parts)
        size = len(parts) // _PARTS_IN_A_STEP + _LONG_BLOCK * loops
        return [Charge(span, size)] if size >= _LONG_BLOCK else []

    def cover(self, span: Span) -> Steps:
        if not self.is_for_tests:
            return []
        return [Reach(span, self.coverable.setdefault(span, len(self.coverable)))]

    def labelled(self, span: Span, label: object, body: Iterable[Statement]) -> Steps:
        if label not in self._left:
            return list(body)
        # Leaving may cut short a `take turns` or a `together` further in.
        may_cut_turns = self._take_turns > (label is TURN) and (
            isinstance(label, Routine) or label in (GAME, TURN)
        )
        tidying = [Yield(span, turns.end_turns)] if may_cut_turns else []
        return [Labelled(span, label, tuple(body)), *tidying, *self.fire_waiting(span)]

    def ending(self, span: Span, label: str, me: Expr = NOBODY) -> Steps:
        rules = self.fire("ends", label, me)
        ending = GAME_ENDING if label is GAME else TURN_ENDING
        return [Labelled(span, ending, tuple(rules))] if rules else []

    def triggers(self, happening: str, subject: object) -> list[Trigger]:
        return self._triggers.get((happening, subject), [])

    def fire(self, happening: str, subject: object, me: Expr = NOBODY, it: Expr = NOBODY) -> Steps:
        return [
            If(
                t.routine.span,
                Evaluate(t.condition, me, it),
                (Enter(t.routine.span, t.routine, me, it),),
            )
            for t in self.triggers(happening, subject)
            if not t.is_instead
        ]

    def fire_waiting(self, span: Span, orderer: Expr = NOBODY) -> Steps:
        if not self.has_card_triggers:
            return self.show_tops(span)
        firing = If(span, HasWaiting(), (Yield(span, flow.fire_waiting, (orderer,)),))
        return [*self.show_tops(span), firing]

    def show_tops(self, span: Span) -> Steps:
        zones = tuple(n for n, (zone, _) in enumerate(self._places) if zone.shows_top)
        return [Do(span, turning.show_tops, (Fixed(zones, Type.NUMBERS),))] if zones else []

    def check_endings(self, span: Span) -> Steps:
        is_settled = Result(flow.is_settled, (), Type.TRUTH)
        return self.settle(span) + [
            If(ending.span, And(Evaluate(ending), is_settled), (Leave(span, GAME),))
            for ending in self.rules.endings
        ]

    def settle(self, span: Span) -> Steps:
        """Runs the `whenever` rules, unless something is half done."""
        return [Yield(span, standing.settle)] if self.triggers(HOLDS, GAME) else []
