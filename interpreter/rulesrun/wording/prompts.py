"""The open question, as it is put to the player who is asked."""

from __future__ import annotations

from rulesrun.engine import options, totals
from rulesrun.engine.machine import Machine
from rulesrun.engine.records import CHOOSING, PENDING
from rulesrun.ir.types import ABSENT, ACTIONS_LEFT
from rulesrun.lower.build import Build
from rulesrun.syntax import limits
from rulesrun.syntax.words import article
from rulesrun.wording.answers import about
from rulesrun.wording.moves import Move
from rulesrun.wording.peeking import Peek
from rulesrun.wording.present import Present
from rulesrun.wording.reasons import action_text, reasons
from rulesrun.wording.values import Data, tokens_on, zone_id

_BOUNDS = {totals.EXACTLY: "", totals.AT_LEAST: "at least", totals.AT_MOST: "at most"}


def decision(build: Build, m: Machine, moves: list[Move]) -> Data:
    question, faces = build.questions[m.site], build.rules.faces
    own = build.rules.teaching.prompts.get(question.span) if question.span else None
    present = Present(build, m, m.asked)
    chosen = m.chosen if question.kind == "choose" else []
    return {
        "kind": question.kind,
        "player": m.asked,
        "prompt": Peek(build, m, m.asked).text(own, m.asked, m.frames[-1])
        if own
        else _prompt(build, m),
        "why": reasons(build, m, own is not None),
        "chosen": [
            faces[m.faces[card]].name if m.known[card] >> m.asked & 1 else None
            for card in (chosen if question.is_about_cards else ())
        ],
        "picked": len(chosen),
        "amount": _amount(m.least, m.most) if question.kind == "choose" else "",
        "moves": [_move(build, m, *pair, present) for pair in zip(moves, m.options, strict=True)],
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
    if total := question.total:
        words[1] *= m.least > 1 or m.most < limits.LIST_LENGTH
        words += ["totalling", _BOUNDS[total.bound], f"{m.numbers[0]} in {total.unit}"]
    if m.into != ABSENT:
        zone, owner = build.numbering.zones[m.into]
        words.append(f"for {'your' if owner == m.asked else 'the'} {zone.name}")
    if m.chosen:
        is_summed = question.total and all(m.known[card] >> m.asked & 1 for card in m.chosen)
        if is_summed or not question.total:
            words.append(f"({m.numbers[1] if is_summed else len(m.chosen)} so far)")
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


def _move(build: Build, m: Machine, move: Move, option: int, present: Present) -> Data:
    return {
        "label": move.label,
        "action": move.action,
        "cards": list(move.cards),
        "player": move.player,
        "zone": move.zone and {"name": move.zone[0], "owner": move.zone[1]},
        "position": move.position,
    } | about(build, m, move, option, present)
