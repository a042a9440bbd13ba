"""Where on the table each move can be pointed at, so that a click can stand for it."""

from __future__ import annotations

from typing import Any

from rulesrun.api.state import State
from rulesrun.runtime.events import plain_value, zone_id
from rulesrun.runtime.machine import Machine

Data = dict[str, Any]


def pointed_decision(state: State, decision: Data) -> Data:
    """Adds to each move the zone of its card and the card it is `played` with, and says where
    the cards chosen so far lie. `state` must be waiting for this decision."""
    m, program = state.machine, state.game.program
    moves = []
    for move, option in zip(decision["moves"], m.options, strict=True):
        played = None
        if move["action"]:
            action, _, option = option
            face, sources = program.actions[action].routine.face, program.actions[action].sources
            if sources and face is not None:
                zone = zone_id(program, sources[m.asked])
                played = {"name": program.rules.faces[face].name, "zone": zone}
        card = option[0] if isinstance(option, tuple) and len(option) == 1 else option
        if move["cards"] and isinstance(card, int):
            move = move | _place(m, card)
        moves.append(move | {"played": played})
    cards = m.question[2] if decision["chosen"] else ()
    chosen = [
        {"name": name} | (_place(m, card) if name else {})
        for name, card in zip(decision["chosen"], cards, strict=True)
    ]
    return decision | {"moves": moves, "chosen": chosen}


def _place(m: Machine, card: int) -> Data:
    """Its zone, and the tokens that tell it from its twins there."""
    tokens = {
        counter.name: plain_value(m.program, counter.type, m.values[counter.base + card])
        for counter in m.program.card_counters
        if m.values[counter.base + card] != counter.initial
    }
    return {"zone": zone_id(m.program, m.where[card]), "tokens": tokens}
