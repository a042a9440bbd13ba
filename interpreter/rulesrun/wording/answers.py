"""What each answer to the open question will do, as far as the rules say."""

from __future__ import annotations

import copy
import re
from itertools import pairwise
from weakref import WeakKeyDictionary

from rulesrun.engine import offers, options
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import CANCELLED, FREE, PENDING, Frame
from rulesrun.ir.declaring import Statement
from rulesrun.ir.effects import Cancel, Redirect
from rulesrun.ir.reading import variables_in
from rulesrun.ir.steps import Cost, Routine
from rulesrun.ir.types import ABSENT
from rulesrun.ir.values import Read
from rulesrun.lower.build import Build
from rulesrun.wording.moves import Move
from rulesrun.wording.peeking import Peek
from rulesrun.wording.plain import effect_of, retold, spaced
from rulesrun.wording.present import Present
from rulesrun.wording.values import Data, whose
from rulesrun.wording.words import player_name, sentence

_EFFECTS: WeakKeyDictionary[Routine, str] = WeakKeyDictionary()


def about(build: Build, m: Machine, move: Move, option: int, present: Present) -> Data:
    """A move's `caption`, which a button shows in place of its label, its `cost` and `detail`, and
    the numbers of the card that it chooses, or the `range` of its amount."""
    rules, question = build.rules, build.questions[m.site]
    routine = rules.routines[options.action_of(option)] if move.action else None
    caption, cost, detail = None, "", ""
    if routine:
        text = present.of(options.card_of(option)).get("text") if routine.played else None
        detail = text or routine.text or _effect_of(build, routine)
        own = rules.teaching.captions.get(routine)
        if own or any(isinstance(line, Cost) for line in routine.heading):
            peek, frame = _begun(build, m, option)
            caption = own and peek.text(own, m.asked, frame)
            cost = _cost(routine, peek, frame, question.has_budget)
    if question.kind == "reaction":
        detail = sentence(_reacting(build, m, routine, move)) or detail
    elif question.kind == "confirm" and option >= 0 and question.span:
        caption = sentence(retold(question.span, rules).partition(" ")[2].partition(":")[0])
    is_a_card = move.cards and options.form_of(option) <= options.BLIND
    chosen = present.of(options.item_of(m, option)) if is_a_card else {}
    if options.is_open(m, option):
        amounts = options.amounts_like(m, option)
        chosen = {"range": [min(amounts), max(amounts)]}
    return {"caption": caption, "cost": cost, "detail": detail} | chosen


def _effect_of(build: Build, routine: Routine) -> str:
    if routine not in _EFFECTS:
        _EFFECTS[routine] = effect_of(routine, build.rules)
    return _EFFECTS[routine]


def _begun(build: Build, m: Machine, option: int) -> tuple[Peek, Frame]:
    """The action's frame as it would start, on a copy of the table."""
    begun = copy.copy(m)
    begun.frames, begun.answer = m.frames.copy(), option
    if options.form_of(option) == options.BLIND:
        # The option's card only stands for whichever one will be taken.
        begun.known = m.known.copy()
        begun.known[options.item_of(m, option)] = 0
    it = m.frames[-1].it if build.questions[m.site].kind == "reaction" else ABSENT
    offers.start(begun, m.asked, it, FREE)
    return Peek(build, begun, m.asked), begun.frames[-1]


def _cost(routine: Routine, peek: Peek, frame: Frame, has_budget: bool) -> str:
    """Left out if it hangs on a later choice, or is the usual one action."""
    later = {choice.variable for i, choice in enumerate(routine.choices) if i or choice.least}
    costs = [line for line in routine.heading if isinstance(line, Cost)]
    if later & variables_in(costs):
        return ""
    due: dict[str, int] = {}
    actions = 1
    for cost in costs:
        applies = peek.value(cost.condition, frame.me, routine, frame)
        amount = peek.value(cost.amount, frame.me, routine, frame) if applies else 0
        if applies is None or amount is None:
            return ""
        if applies and cost.counter:
            name = spaced(cost.counter.counter.name)
            due[name] = due.get(name, 0) + amount
        elif applies:
            actions = amount
    parts = [_amount_of(amount, name) for name, amount in due.items() if amount]
    if has_budget and actions != 1:
        parts.append(f"{actions} actions" if actions else "no action")
    return ", ".join(parts)


def _amount_of(amount: int, name: str) -> str:
    """Only a plain plural loses its `s`."""
    return f"1 {re.sub(r'(?<![sieu])s$', '', name)}" if amount == 1 else f"{amount} {name}"


def _reacting(build: Build, m: Machine, reaction: Routine | None, move: Move) -> str:
    routines = build.rules.routines
    chain = [m.frames[m.frames[-1].it]]
    while routines[chain[-1].routine].kind == "reaction":
        chain.append(m.frames[chain[-1].it])

    def named(frame: Frame) -> str:
        routine = routines[frame.routine]
        return f"your {routine.name}" if frame.me == m.asked else whose(routine, frame.me)

    def and_so(stands: bool) -> str:
        """What becomes of the action at the bottom, if nobody else steps in."""
        for above, below in pairwise(chain):
            answer = routines[above.routine]
            if stands and "cancel" in answer.effects and not _surely(answer, Cancel):
                return "."
            stands = below.status != CANCELLED and not (stands and "cancel" in answer.effects)
        fate = "can go ahead" if stands else "is cancelled"
        return f", so {named(chain[-1])} {fate}." if len(chain) > 1 else "."

    pending = named(chain[0])
    if reaction is None:
        return f"Let {pending} go ahead{and_so(chain[0].status == PENDING)}"
    if _surely(reaction, Cancel):
        return f"Cancels {pending}{and_so(False)}"
    redirect = _surely(reaction, Redirect)
    if isinstance(redirect, Redirect):
        target, first = redirect.target, reaction.choices[:1]
        is_chosen = first and any(
            isinstance(part, Read) and part.variable is first[0].variable
            for part in (target, *target.operands())
        )
        if is_chosen and move.player is not None:
            return f"{pending} hits {player_name(move.player)} instead."
        return f"Turns {pending} on another target."
    effects = " or ".join(sorted(reaction.effects))
    return reaction.text or (f"May {effects} {pending}." if effects else "")


def _surely(reaction: Routine, kind: type[Statement]) -> Statement | None:
    """Its line of that kind that is under no condition."""
    return next((line for line in reaction.body if isinstance(line, kind)), None)
