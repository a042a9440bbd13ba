"""Gives each routine its full life in the IR: a phase's edges, an action's announcement."""

from __future__ import annotations

from rulesrun.check.coercion import convert
from rulesrun.check.model import ACTIONS_LEFT, Routine
from rulesrun.check.typed import (
    CARD,
    GAME,
    ME,
    NEW_TARGET,
    YES,
    Assign,
    Block,
    Choose,
    Cost,
    Do,
    Expr,
    If,
    Labelled,
    Leave,
    Require,
    Statement,
    Type,
    While,
    constant,
    make,
    variables_in,
)
from rulesrun.lower.expand import Expander
from rulesrun.lower.ir import (
    ANSWER,
    GIVEN,
    MODE,
    STATUS,
    WAS_ANSWERED,
    Return,
    Steps,
    Suspend,
    actions_left,
    evaluate,
    temporary,
    truth,
)
from rulesrun.runtime.program import CANCELLED, FORCED, NO_CHOICE, PAID, PENDING, RESOLVING


def expand_routine(routine: Routine, expander: Expander, can_be_answered: bool) -> Block:
    span = routine.span
    body = expander.labelled(span, routine, expander.block(routine.body))
    body = [*expander.charge(span, routine.body), *body]
    if routine.kind == "play":
        game = expander.labelled(span, GAME, (*expander.fire("starts", GAME), *body))
        return (*game, *expander.ending(span, GAME), Suspend(span, "finish"))
    if routine.kind == "phase":
        pause = [Suspend(span, "at_phase", (routine.id,))] if expander.is_for_tests else []
        steps = [
            *pause,
            Do(span, "tell_phase", (routine.id, ME.value)),
            *expander.fire("starts", routine),
            *body,
            *expander.fire("ends", routine),
            Do(span, "wear_off", (routine.id,)),
        ]
    elif routine.is_announced:
        steps = _action(routine, expander, body, can_be_answered)
    else:
        steps = [Do(span, "note_trigger"), *body]
    return (*expander.cover(span), *steps, Return(span))


def first_options(routine: Routine, expander: Expander) -> tuple[int, Expr]:
    """The kind of an action's first choice, and the values of it that lead to no dead end."""
    first = next(iter(routine.choices), None)
    if first is None or first.least or first.may_find_none:
        return NO_CHOICE, _possible(routine, 0)
    index = routine.heading.index(first)
    options = _candidates(routine, index)
    before = _possible(routine, 0, index)
    if before is not YES:
        options = make("either", options.type, options, before, make("list", options.type))
    return expander.kind_of(first.source), options


def _both(first: Expr, second: Expr) -> Expr:
    return first if second is YES else truth("and", first, second)


def _source(routine: Routine, choice: Choose) -> Expr:
    """A choice's options, less the action's own card and those already given up for it."""
    source = choice.source
    if source.type is Type.CARDS:
        earlier = routine.choices[: routine.choices.index(choice)]
        spent = [c.variable for c in earlier if c.into and not c.least] + [CARD] * bool(
            routine.played
        )
        for variable in spent:
            source = make("without", Type.CARDS, source, convert(variable.value, Type.CARDS))
    return source


def _possible(routine: Routine, start: int, end: int | None = None) -> Expr:
    """Whether these lines of the heading can all be met, given the choices before them."""
    possible = YES
    if end is None:
        possible = _affordable(routine)
    for line in reversed(routine.heading[start:end]):
        if isinstance(line, Require):
            possible = _both(line.condition, possible)
        elif isinstance(line, Choose) and line.may_find_none:
            possible = _regardless_of_choices(routine, routine.heading.index(line))
        elif isinstance(line, Choose) and line.least:
            possible = _both(_has_enough(_source(routine, line), line), possible)
        elif isinstance(line, Choose):
            possible = truth("any", line.variable, _source(routine, line), possible)
    return possible


def _regardless_of_choices(routine: Routine, start: int) -> Expr:
    """The conditions and costs that hold even when these choices are never made."""
    lines = routine.heading[start:]
    unmade = {line.variable for line in lines if isinstance(line, Choose)}
    possible = YES
    for test in (
        *(line.condition for line in lines if isinstance(line, Require)),
        _affordable(routine),
    ):
        if not unmade & variables_in(test):
            possible = _both(test, possible)
    return possible


def _candidates(routine: Routine, index: int) -> Expr:
    choice = routine.heading[index]
    assert isinstance(choice, Choose)
    source, rest = _source(routine, choice), _possible(routine, index + 1)
    if choice.least or rest is YES:
        return source
    return make("filter", source.type, choice.variable, source, rest)


def _costs(routine: Routine) -> tuple[Expr, list[tuple[Cost, Expr]]]:
    """What it takes from the budget of actions, and from each counter."""
    budget, others = constant(1), []
    for cost in (line for line in routine.heading if isinstance(line, Cost)):
        usual = constant(0) if cost.counter else budget
        amount = make("either", Type.NUMBER, cost.amount, cost.condition, usual)
        if cost.counter:
            others.append((cost, amount))
        else:
            budget = amount
    return budget, others


def _affordable(routine: Routine) -> Expr:
    budget, others = _costs(routine)
    affordable = YES
    for cost, _ in others:
        assert cost.counter
        due = constant(0)
        for other, amount in others:
            assert other.counter
            if other.counter.args[0] is cost.counter.args[0]:
                is_same = truth("equal", other.counter.args[1], cost.counter.args[1])
                due = make("add", Type.NUMBER, due, make("either", Type.NUMBER, amount, is_same, 0))
        is_met = truth("or", truth("at_most", due, 0), truth("at_least", cost.counter, due))
        affordable = _both(is_met, affordable)
    if budget.op != "constant":
        is_free = truth("not", truth("equal", MODE.value, PAID))
        is_met = truth("or", is_free, truth("at_most", budget, actions_left(ME.value)))
        affordable = _both(is_met, affordable)
    return affordable


def _action(routine: Routine, expander: Expander, body: Steps, can_be_answered: bool) -> Steps:
    span, me = routine.span, ME.value
    steps: Steps = []
    may_lapse = any(choice.may_find_none for choice in routine.choices)
    stands = truth("not", truth("equal", STATUS.value, CANCELLED)) if may_lapse else YES
    for number, choice in enumerate(routine.choices):
        options = _candidates(routine, routine.heading.index(choice))
        ask = tuple(expander.ask(choice, options))
        if choice.may_find_none:
            lapse = Assign(span, STATUS.value, constant(CANCELLED))
            ask = (If(choice.span, _has_enough(options, choice), ask, (lapse,)),)
        steps.append(If(choice.span, _both(truth("at_most", GIVEN.value, number), stands), ask))
    pricing, payments = _pay(routine)
    paying = expander.block(payments)
    steps += pricing
    if routine.played:
        pile = routine.played[1]
        to = make("zone", Type.ZONE, pile, me if pile.is_personal else 0)
        steps.append(Do(span, "move", (make("list", Type.CARDS, CARD.value), to, False)))
    moves = [step for c in routine.choices for step in expander.move_chosen(c, is_told=False)]
    moves += [step for c in routine.choices for step in expander.hide_pick(c, routine.body)]
    steps += [If(span, stands, tuple(moves))] if may_lapse else moves
    steps += [Do(span, "announce"), *paying, *expander.fire_waiting(span)]
    it = make("this_frame", Type.EVENT)
    effect: Block = (*body, *expander.fire("does", routine, me, it))
    for trigger in reversed([t for t in expander.triggers("does", routine) if t.is_instead]):
        is_idle = truth("not", truth("is_running", trigger.routine.id))
        applies = truth("and", is_idle, evaluate(trigger.condition, me, it))
        effect = (If(trigger.routine.span, applies, (expander.run(trigger, me, it),), effect),)
    if can_be_answered:
        resolve = (Assign(span, STATUS.value, constant(RESOLVING)), *effect)
        effect = (
            Assign(span, STATUS.value, constant(PENDING)),
            If(span, truth("equal", MODE.value, FORCED), (), _reactions(routine, expander)),
            If(span, truth("equal", STATUS.value, PENDING), resolve),
        )
    if may_lapse:
        effect = (If(span, stands, effect, (Do(span, "fizzle"),)),)
    if expander.has_reactions:
        steps.append(Do(span, "set_last_actor", (me,)))
    return [*steps, *effect]


def _has_enough(options: Expr, choice: Choose) -> Expr:
    return truth("at_least", make("count", Type.NUMBER, options), choice.least or 1)


def _pay(routine: Routine) -> tuple[Steps, Steps]:
    """Steps that work out every price, and steps that take them from their counters."""
    span, me = routine.span, ME.value
    budget, others = _costs(routine)
    prices = [(cost, temporary(), amount) for cost, amount in others]
    steps: Steps = [Assign(cost.span, price, amount) for cost, price, amount in prices]
    if routine.kind == "action":
        rest = make("subtract", Type.NUMBER, actions_left(me), budget)
        spend = Do(span, "set_value", (ACTIONS_LEFT, me, rest))
        steps.append(If(span, truth("equal", MODE.value, PAID), (spend,)))
    return steps, [
        Assign(cost.span, cost.counter, make("subtract", Type.NUMBER, cost.counter, price))
        for cost, price, _ in prices
        if cost.counter
    ]


def _reactions(routine: Routine, expander: Expander) -> Block:
    span, used, closed = routine.span, temporary(Type.NUMBERS), object()
    is_pending = truth("equal", STATUS.value, PENDING)
    one_reaction = (
        Suspend(span, "open_window", (used,)),
        If(span, truth("not", WAS_ANSWERED), (Leave(span, closed),)),
        Assign(span, used, make("join", used.type, used, make("list", used.type, ANSWER))),
        *(
            If(span, is_pending, _recheck(routine, c, expander))
            for c in routine.choices
            if not c.into and c.variable.type is not Type.NUMBER
        ),
    )
    reopens = expander.program.rules.reopens_reactions
    window = (While(span, is_pending, one_reaction),) if reopens else one_reaction
    return Assign(span, used, make("list", used.type)), Labelled(span, closed, window)


def _recheck(routine: Routine, choice: Choose, expander: Expander) -> Block:
    """After a reaction, a choice may no longer be allowed. If the action was redirected, what is
    not a player is chosen again; otherwise the action does nothing."""
    span, chosen, source = choice.span, choice.variable.value, _source(routine, choice)
    is_allowed = truth("contains", source, chosen)
    if choice.least:
        is_allowed = truth("not", make("without", source.type, chosen, source))
    remedy: Statement = Do(span, "fizzle")
    if chosen.type not in (Type.PLAYER, Type.PLAYERS):
        options = _candidates(routine, routine.heading.index(choice))
        may_retry = truth(
            "and", truth("at_least", NEW_TARGET.value, 0), _has_enough(options, choice)
        )
        told = Do(
            span, "tell_choice", (ME.value, list(Type).index(chosen.type), chosen, choice.is_secret)
        )
        remedy = If(span, may_retry, (*expander.ask(choice, options), told), (remedy,))
    return (If(span, is_allowed, (), (remedy,)),)
