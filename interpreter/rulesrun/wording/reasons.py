"""Why the open question is asked."""

from __future__ import annotations

from rulesrun.engine.actions import show_given
from rulesrun.engine.events import show_card, show_items
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import CHOOSING, PENDING, RESOLVING, Frame
from rulesrun.ir.rules import HOLDS, Trigger
from rulesrun.ir.things import Named
from rulesrun.ir.types import ABSENT, ACTIONS_LEFT, Type
from rulesrun.lower.build import Build
from rulesrun.wording.peeking import Peek
from rulesrun.wording.plain import spaced
from rulesrun.wording.values import cards_of, describe, describe_action
from rulesrun.wording.words import Viewer, listing, player_name, sentence, tell


def action_text(build: Build, m: Machine, frame: Frame, viewer: Viewer) -> str:
    routine = build.rules.routines[frame.routine]
    return tell(
        describe_action(build, routine, frame.me, frame.status, show_given(m, frame)), viewer
    )


def reasons(build: Build, m: Machine, has_own_prompt: bool) -> str:
    """A designer's own prompt is trusted to explain itself, apart from who is behind it."""
    question = build.questions[m.site]
    if question.kind == "reaction":
        return ""
    told = [_cause(build, m, has_own_prompt)]
    if not has_own_prompt:
        told += [_chosen(build, m), _note(build, m)]
        is_on_a_budget = m.turn == m.asked and any(q.has_budget for q in build.questions)
        if question.kind == "action" and is_on_a_budget and not question.has_budget:
            told.append("It uses none of your actions.")
    elif question.has_budget:
        told.append(f"Actions left: {m.values[ACTIONS_LEFT + m.asked]}.")
    return " ".join(sentence(words) for words in told if words)


def _cause(build: Build, m: Machine, has_own_prompt: bool) -> str:
    """The innermost action or rule that is being carried out."""
    rules = build.rules
    triggers = {trigger.routine.id: trigger for trigger in rules.triggers}
    for frame in reversed(m.frames):
        if frame.routine in triggers:
            return "" if has_own_prompt else _set_off(build, m, triggers[frame.routine], frame)
        is_running = frame.routine != ABSENT and rules.routines[frame.routine].is_announced
        if is_running and frame.status == RESOLVING:
            if has_own_prompt and frame.me == m.asked:
                return ""
            return f"because of this: {action_text(build, m, frame, m.asked)}."
    return ""


def _set_off(build: Build, m: Machine, trigger: Trigger, frame: Frame) -> str:
    """Says nothing of a rule about a card that the player can't see."""
    is_mine = frame.me == m.asked
    who = "you" if is_mine else player_name(frame.me)
    whose = "your" if is_mine else "the" if frame.me == ABSENT else f"{who}'s"
    subject = next(iter(trigger.subjects), None)
    name = spaced(getattr(subject, "name", str(subject)))
    if trigger.faces:
        card = cards_of(build.rules, show_card(m, frame.it)).names(m.asked)[0]
        deeds = {
            "enters": (f"{card} went into {whose} {name}", f"{card} is going into {whose} {name}"),
            "leaves": (f"{card} left {whose} {name}",) * 2,
            "draws": (f"{who} drew {card}", f"{who} would draw {card}"),
        }
        return f"because {deeds[trigger.happening][trigger.is_instead]}." if card else ""
    if trigger.happening == HOLDS:
        return f"because of this rule: {spaced(trigger.routine.name)}."
    if trigger.happening == "does":
        joint = "instead of" if trigger.is_instead else "because of"
        return f"{joint} this: {action_text(build, m, m.frames[frame.it], m.asked)}."
    if trigger.happening in ("starts", "ends"):
        what = name if hasattr(subject, "name") else f"{whose} {name}"
        return f"because {what} {trigger.happening}."
    if trigger.happening == "changes" and getattr(subject, "is_shown", False):
        return f"because {whose} {name} changed."
    return f"because {who} went out." if trigger.happening == "eliminated" else ""


def _chosen(build: Build, m: Machine) -> str:
    """The earlier choices of this action, and the earlier items of this choice, but for cards."""
    question, top = build.questions[m.site], m.frames[-1]
    if question.kind != "choose":
        return ""
    routine, parts = build.rules.routines[top.routine], list[str]()
    spans = [choice.span for choice in routine.choices]
    if top.status in (CHOOSING, PENDING) and question.span in spans:
        earlier = routine.given[: len(routine.parameters) + spans.index(question.span)]
        for variable, shown in zip(earlier, show_given(m, top), strict=False):
            words = cards_of(build.rules, shown) if variable.type is Type.COMBO else None
            parts.append(tell([words or describe(build, variable.type, shown)], m.asked))
    if m.chosen and question.type in (Type.PLAYERS, Type.NUMBERS, Type.NAMES):
        parts.append(tell([describe(build, question.type, show_items(m.chosen))], m.asked))
    return f"chosen so far: {listing(parts)}." if parts else ""


def _note(build: Build, m: Machine) -> str:
    """The designer's note on where the cards are going, or else on the phase."""
    rules = build.rules
    things: list[Named] = [rules.routines[f.routine] for f in m.frames if f.routine != ABSENT]
    things = [routine for routine in things if routine.kind == "phase"]
    if build.questions[m.site].kind == "choose" and m.into != ABSENT:
        things.append(build.numbering.zones[m.into][0])
    for thing in reversed(things):
        if note := rules.teaching.notes.get(thing):
            return f"{spaced(thing.name)}: {Peek(build, m, m.asked).text(note)}"
    return ""
