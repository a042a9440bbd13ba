"""Gives each routine its full life: a phase's edges, an action's announcement and reactions."""

from __future__ import annotations

from rulesrun.engine import actions, events, flow, offers, standing, triggers
from rulesrun.engine.records import CANCELLED, FORCED, PAID, PENDING, RESOLVING
from rulesrun.ir.declaring import Block, Expr, Statement
from rulesrun.ir.effects import UNTOLD, Move
from rulesrun.ir.lists import Contains, IsAny, Join, ListOf, Without
from rulesrun.ir.steps import GAME, Assign, Choose, If, Labelled, Leave, Routine, While
from rulesrun.ir.types import CARD, ME, NEW_TARGET, Type, Variable
from rulesrun.ir.values import (
    NOBODY,
    YES,
    And,
    AtLeast,
    AtMost,
    Constant,
    Equal,
    Evaluate,
    Not,
    Read,
    Subtract,
    ZoneOf,
)
from rulesrun.lower.asking import ask, hide_pick, move_chosen, tell_choice
from rulesrun.lower.context import Context
from rulesrun.lower.control import (
    HAS_FIRST,
    LAPSED_AT,
    MODE,
    STATUS,
    Answer,
    Budget,
    Do,
    Enter,
    Pause,
    Result,
    Return,
    SetBudget,
    SetLastActor,
    Steps,
    Tell,
    ThisAction,
    ThisFrame,
    WasAnswered,
    Yield,
    numbers,
    temporary,
)
from rulesrun.lower.expand import expand
from rulesrun.lower.headings import both, candidates, costs, has_enough, source_of
from rulesrun.lower.sizes import blurring

_ME = Read(ME)


def expand_routine(context: Context, routine: Routine, can_be_answered: bool) -> Block:
    span = routine.span
    context.keeper.routine = routine
    body = context.labelled(span, routine, expand(context, routine.body))
    body = [*context.charge(span, routine.body), *body]
    if routine.kind == "play":
        game = context.labelled(
            span,
            GAME,
            (*context.show_tops(span), *context.fire("starts", GAME), *body, *context.settle(span)),
        )
        return (*game, *context.ending(span, GAME), Pause(span, flow.finish))
    if routine.kind == "phase":
        steps = [
            *context.keeper.receiving(routine),
            *[Pause(span, flow.at_phase, numbers(routine.id))] * context.is_for_tests,
            Tell(span, events.tell_phase, numbers(routine.id, _ME)),
            *context.fire("starts", routine),
            *body,
            *context.fire("ends", routine),
            *context.wear_off(span, routine.id, NOBODY),
        ]
    elif routine.is_announced:
        steps = [*_beginning(context, routine), *_effect(context, routine, body, can_be_answered)]
    else:
        steps = [Tell(span, events.note_trigger, numbers(routine.id, _ME)), *body]
        steps += [Yield(span, standing.start_next)] * (routine.kind == "whenever")
    return (*context.cover(span), *steps, Return(span))


def _is(field: Variable, value: int) -> Expr:
    return Equal(Read(field), Constant(value))


def _may_lapse(routine: Routine) -> bool:
    return any(choice.may_find_none for choice in routine.choices)


def _beginning(context: Context, routine: Routine) -> Steps:
    """Its choices are made, its costs are paid and it is announced."""
    span, steps = routine.span, Steps()
    stands = Not(_is(STATUS, CANCELLED)) if _may_lapse(routine) else YES
    for number, choice in enumerate(routine.choices):
        options = candidates(routine, choice)
        asking = tuple(ask(context, choice, options))
        if choice.may_find_none:
            lapse = (
                Assign(span, Read(STATUS), Constant(CANCELLED)),
                Assign(span, Read(LAPSED_AT), Constant(number)),
            )
            asking = (If(choice.span, has_enough(options, choice), asking, lapse),)
        is_due = both(AtMost(Read(HAS_FIRST), Constant(number)), stands)
        steps.append(If(choice.span, is_due, asking))
        if notes := context.keeper.after_choosing(choice, options):
            steps.append(If(choice.span, stands, tuple(notes)))
    pricing, payments = _pay(context, routine)
    steps += pricing
    if routine.played:
        pile = routine.played[1]
        to = ZoneOf(pile, _ME if pile.is_personal else Constant(0))
        steps.append(Move(span, ListOf((Read(CARD),), Type.CARDS), to, UNTOLD))
    moves = [step for choice in routine.choices for step in move_chosen(choice, UNTOLD)]
    moves += [step for choice in routine.choices for step in hide_pick(choice, routine.body)]
    moves += [step for choice in routine.choices for step in blurring(context, choice)]
    steps += [If(span, stands, tuple(moves))] if _may_lapse(routine) else moves
    steps += [Tell(span, actions.announce, (ThisFrame(),)), *expand(context, payments)]
    return [*steps, *context.fire_waiting(span), *[SetLastActor(span, _ME)] * context.has_reactions]


def _effect(context: Context, routine: Routine, body: Steps, can_be_answered: bool) -> Block:
    span, it = routine.span, ThisAction()
    effect: Block = (*body, *context.fire("does", routine, _ME, it))
    if replacements := [t for t in context.triggers("does", routine) if t.is_instead]:
        replaced, checks = object(), Steps()
        for trigger in replacements:
            rule = trigger.routine
            is_idle = Not(Result(triggers.is_running, numbers(rule.id), Type.TRUTH))
            instead = (Enter(rule.span, rule, _ME, it), Leave(span, replaced))
            checks.append(
                If(rule.span, And(is_idle, Evaluate(trigger.condition, _ME, it)), instead)
            )
        effect = (Labelled(span, replaced, (*checks, *effect)),)
    if can_be_answered:
        resolve = (Assign(span, Read(STATUS), Constant(RESOLVING)), *effect)
        effect = (
            Assign(span, Read(STATUS), Constant(PENDING)),
            If(span, _is(MODE, FORCED), (), _reactions(context, routine)),
            If(span, _is(STATUS, PENDING), resolve),
        )
    if _may_lapse(routine):
        fizzle = Do(span, actions.fizzle, (ThisFrame(),))
        effect = (If(span, _is(STATUS, CANCELLED), (fizzle,), effect),)
    return effect


def _pay(context: Context, routine: Routine) -> tuple[Steps, Steps]:
    """Steps that work out every price, and steps that take them from their counters."""
    budget, others = costs(routine)
    pricing, paying = Steps(), Steps()
    for cost, counter, amount in others:
        price = temporary()
        pricing.append(Assign(cost.span, price, amount))
        paying.append(Assign(cost.span, counter, Subtract(counter, price)))
    if routine.kind == "action" and context.has_budgets:
        spend = SetBudget(routine.span, _ME, Subtract(Budget(_ME), budget))
        pricing.append(If(routine.span, _is(MODE, PAID), (spend,)))
    return pricing, paying


def _reactions(context: Context, routine: Routine) -> Block:
    span, made, closed = routine.span, temporary(Type.NUMBERS), object()
    is_pending = _is(STATUS, PENDING)
    one_reaction = (
        Yield(span, offers.open_window, (made,)),
        If(span, Not(WasAnswered()), (Leave(span, closed),)),
        Assign(span, made, Join(made, ListOf((Answer(Type.NUMBER),), made.type))),
        *context.settle(span),
        *(
            If(span, is_pending, _recheck(context, routine, choice))
            for choice in routine.choices
            if not choice.into and choice.variable.type is not Type.NUMBER
        ),
    )
    reopens = context.rules.reopens_reactions
    window = (While(span, is_pending, one_reaction),) if reopens else one_reaction
    return Assign(span, made, ListOf((), made.type)), Labelled(span, closed, window)


def _recheck(context: Context, routine: Routine, choice: Choose) -> Block:
    """After a reaction, a choice may no longer be allowed. If the action was redirected, what is
    not a player is chosen again; otherwise the action does nothing."""
    span, chosen, source = choice.span, Read(choice.variable), source_of(routine, choice)
    is_allowed = Not(IsAny(Without(chosen, source))) if choice.least else Contains(source, chosen)
    remedy: Statement = Do(span, actions.fizzle, (ThisFrame(),))
    if chosen.type not in (Type.PLAYER, Type.PLAYERS, Type.TARGET):
        options = candidates(routine, choice)
        may_retry = And(AtLeast(Read(NEW_TARGET), Constant(0)), has_enough(options, choice))
        again = (*ask(context, choice, options), *tell_choice(choice, _ME))
        remedy = If(span, may_retry, again, (remedy,))
    return (If(span, is_allowed, (), (remedy,)),)
