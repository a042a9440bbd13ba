"""The open question, as it is put to the player who is asked."""

from __future__ import annotations

import copy

from rulesrun.engine import offers, options
from rulesrun.engine.actions import show_given
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import CHOOSING, FREE, PENDING, Frame
from rulesrun.ir.types import ABSENT, ACTIONS_LEFT
from rulesrun.lower.build import Build
from rulesrun.syntax import limits
from rulesrun.syntax.words import article
from rulesrun.wording.moves import Move
from rulesrun.wording.peeking import Peek
from rulesrun.wording.values import Data, describe_action, tokens_on, zone_id
from rulesrun.wording.words import Viewer, sentence, tell


def action_text(build: Build, m: Machine, frame: Frame, viewer: Viewer) -> str:
    routine = build.rules.routines[frame.routine]
    return tell(
        describe_action(build, routine, frame.me, frame.status, show_given(m, frame)), viewer
    )


def decision(build: Build, m: Machine, moves: list[Move]) -> Data:
    question, faces = build.questions[m.site], build.rules.faces
    chosen = m.chosen if question.kind == "choose" else []
    return {
        "kind": question.kind,
        "player": m.asked,
        "prompt": _prompt(build, m),
        "chosen": [
            faces[m.faces[card]].name if m.known[card] >> m.asked & 1 else None
            for card in (chosen if question.is_about_cards else ())
        ],
        "picked": len(chosen),
        "moves": [_move(build, m, *pair) for pair in zip(moves, m.options, strict=True)],
    }


def with_places(build: Build, m: Machine, asked: Data) -> Data:
    """Adds to each move of a `decision` the zone of its card and the card that it is `played`
    with, and says where the cards chosen so far lie."""

    def place(card: int) -> Data:
        return {"zone": zone_id(build, m.where[card]), "tokens": tokens_on(build, m, card)}

    moves = []
    for move, option in zip(asked["moves"], m.options, strict=True):
        played = None
        if move["action"] and (action := build.program.routines[options.action_of(option)]).sources:
            hand = zone_id(build, action.sources[m.asked])
            played = {"name": build.rules.faces[action.face].name, "zone": hand}
        is_one_card = move["cards"] and options.form_of(option) <= options.BLIND
        moves.append(
            move | (place(options.item_of(m, option)) if is_one_card else {}) | {"played": played}
        )
    chosen = [
        {"name": name} | (place(card) if name else {})
        for name, card in zip(asked["chosen"], m.chosen, strict=False)
    ]
    return asked | {"moves": moves, "chosen": chosen}


def _prompt(build: Build, m: Machine) -> str:
    question = build.questions[m.site]
    if question.span and (own := build.rules.teaching.prompts.get(question.span)):
        return Peek(build, m, m.asked).text(own, m.asked, m.frames[-1])
    if question.kind == "reaction":
        return f"React to this? {action_text(build, m, m.frames[m.frames[-1].it], m.asked)}"
    if question.kind == "order":
        return "Choose which effect happens next"
    if question.kind == "confirm":
        return "You may do this"
    if question.kind == "action":
        if question.has_budget:
            return f"Choose an action ({m.values[ACTIONS_LEFT + m.asked]} left)"
        return "You may take an action" if question.is_optional else "Choose an action"
    if question.is_ordering:
        return "Choose the next card to put down (the last ends on top)"
    words = [
        "You may choose" if question.is_optional else "Choose",
        _amount(m.least, m.most) or article(question.noun),
        question.noun,
    ]
    if m.into != ABSENT:
        zone, owner = build.numbering.zones[m.into]
        words.append(f"for {'your' if owner == m.asked else 'the'} {zone.name}")
    if m.chosen:
        words.append(f"({len(m.chosen)} so far)")
    top = m.frames[-1]
    routine = build.rules.routines[top.routine]
    is_heading = routine.is_announced and top.status in (CHOOSING, PENDING)
    return f"{routine.name}: " * is_heading + " ".join(filter(None, words))


def _amount(least: int, most: int) -> str:
    if least == most:
        return "" if least == 1 else str(least)
    if most >= limits.LIST_LENGTH:
        return f"at least {least}" if least else "any number of"
    return f"{least} to {most}" if least else f"up to {most}"


def _move(build: Build, m: Machine, move: Move, option: int) -> Data:
    return {
        "label": move.label,
        "action": move.action,
        "cards": list(move.cards),
        "player": move.player,
        "zone": move.zone and {"name": move.zone[0], "owner": move.zone[1]},
        "position": move.position,
        "caption": _caption(build, m, option) if move.action else None,
        "detail": _detail(build, m, option if move.action else None),
    }


def _caption(build: Build, m: Machine, option: int) -> str | None:
    """What its action is `offered as`."""
    own = build.rules.teaching.captions.get(build.rules.routines[options.action_of(option)])
    if own is None:
        return None
    started = copy.copy(m)
    started.frames, started.answer = m.frames.copy(), option
    it = m.frames[-1].it if build.questions[m.site].kind == "reaction" else ABSENT
    offers.start(started, m.asked, it, FREE)
    return Peek(build, started, m.asked).text(own, m.asked, started.frames[-1])


def _detail(build: Build, m: Machine, option: int | None) -> str:
    """What the move would do, as far as the rules say."""
    routines = build.rules.routines
    routine = None if option is None else routines[options.action_of(option)]
    if build.questions[m.site].kind != "reaction":
        return routine.text if routine else ""
    pending = routines[m.frames[m.frames[-1].it].routine].name
    if routine is None:
        return f"Leave {pending} as it is."
    effects = " or ".join(f"{effect}s" for effect in sorted(routine.effects))
    return sentence(f"{effects} {pending}.") if effects else routine.text
