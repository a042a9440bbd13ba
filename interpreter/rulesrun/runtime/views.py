"""What one viewer knows about the table, as JSON data. docs/python.md describes each field."""

from __future__ import annotations

from typing import Any

from rulesrun.check.model import ACTIONS_LEFT, TURN_NUMBER
from rulesrun.check.typed import ABSENT, TURNS
from rulesrun.runtime import outcome
from rulesrun.runtime.actions import describe_action
from rulesrun.runtime.events import EVERYTHING, Viewer, plain_value, sentence, tell, zone_id
from rulesrun.runtime.flow import is_inside
from rulesrun.runtime.knowledge import clues_of, known_to
from rulesrun.runtime.machine import DECIDING, OVER, UNFINISHED, Machine
from rulesrun.runtime.moves import Move
from rulesrun.runtime.program import CANCELLED, CHOOSING, IT, ME, PENDING, ROUTINE, STATUS, Frame
from rulesrun.runtime.resampling import pools_of
from rulesrun.syntax import limits
from rulesrun.syntax.diagnostics import RulesError

Data = dict[str, Any]


def view(m: Machine, viewer: Viewer, deciding_together: tuple[int, ...] = ()) -> Data:
    rules = m.program.rules
    m.fuel = limits.STEPS_BETWEEN_DECISIONS
    known = -1 if viewer == EVERYTHING else known_to(m, viewer if isinstance(viewer, int) else None)
    turn = m.turn if m.turn != ABSENT and is_inside(m, TURNS) else None
    is_asked = m.pause == DECIDING and viewer in (m.asked, EVERYTHING)
    is_open = m.pause == DECIDING and (is_asked or not m.program.sites[m.question[0]].is_quiet)
    routines = [(rules.routines[f[ROUTINE]], f[ME]) for f in m.frames if f[ROUTINE] != ABSENT]
    return {
        "seat": viewer if isinstance(viewer, int) else None,
        "players": rules.players,
        "phases": [r.name for r, me in routines if r.kind == "phase" and me == ABSENT],
        "turn": turn,
        "turn_number": m.values[TURN_NUMBER],
        "actions_left": 0 if turn is None else m.values[ACTIONS_LEFT + turn],
        "is_final_round": m.final_turns is not None,
        "direction": m.direction,
        "players_in": list(m.active),
        "zones": [_zone(m, zone, known) for zone in range(len(m.zones))],
        "counters": _counters(m),
        "clues": [
            {
                "zone": zone_id(m.program, zone),
                "name": rules.symbols[name].name,
                "has": has,
                "at_least": n,
            }
            for zone, name, has, n in clues_of(m)
        ],
        "unseen": _unseen(m, viewer) if isinstance(viewer, int) else [],
        "scores": _scores(m, known),
        "chain": _chain(m, viewer),
        "is_simultaneous": bool(deciding_together),
        "waiting_for": list(deciding_together) or ([m.asked] if is_open else []),
        "decision": _decision(m) if is_asked else None,
        "is_over": m.pause in (OVER, UNFINISHED),
        "is_unfinished": m.pause == UNFINISHED,
        "winners": outcome.winners(m),
    }


def _zone(m: Machine, zone: int, known: int) -> Data:
    program, pile = m.program, m.zones[zone][::-1]
    if program.is_hand[zone]:
        # The order of a hand is its owner's business, and could tell which card came last.
        pile.sort(key=lambda c: (0, m.faces[c], str(_card(m, c))) if known >> c & 1 else (1,))
    return zone_id(program, zone) | {
        "sight": program.zone_of[zone].sight,
        "count": len(pile),
        "cards": [_card(m, card) if known >> card & 1 else None for card in pile],
    }


def _card(m: Machine, card: int) -> Data:
    program = m.program
    tokens = {
        counter.name: plain_value(program, counter.type, m.values[counter.base + card])
        for counter in program.card_counters
        if m.values[counter.base + card] != counter.initial
    }
    return {"name": program.rules.faces[m.faces[card]].name, "tokens": tokens}


def _counters(m: Machine) -> list[Data]:
    rules = m.program.rules
    return [
        {
            "name": counter.name,
            "owner": index if counter.holder == "player" else None,
            "value": plain_value(m.program, counter.type, m.values[counter.base + index]),
        }
        for counter in rules.counters
        if counter.is_shown and counter.holder != "card"
        for index in range(rules.slots(counter.holder))
    ]


def _unseen(m: Machine, seat: int) -> list[Data]:
    """Leaves out each deck's largest pool: that one is just all the cards not accounted for."""
    faces, found = m.program.rules.faces, []
    pools = pools_of(m, seat)
    largest = {faces[m.faces[card]].deck: pool for pool in sorted(pools, key=len) for card in pool}
    for pool in (pool for pool in pools if pool not in largest.values()):
        places = [m.where[card] for card in pool]
        names = [faces[face].name for face in sorted(m.faces[card] for card in pool)]
        zones = [zone_id(m.program, z) | {"count": places.count(z)} for z in dict.fromkeys(places)]
        found.append({"cards": names, "zones": zones})
    return found


def _scores(m: Machine, known: int) -> list[int] | None:
    """Before the end, scores are shown only if they rest on no card that the viewer can't see."""
    rule = m.program.rules.score
    if m.pause != OVER:
        piles = zip(m.program.zone_of, m.zones, strict=True)
        read = (card for zone, pile in piles if rule and zone in rule.zones_read for card in pile)
        if rule is None or not all(known >> card & 1 for card in read):
            return None
    try:
        return outcome.scores(m)
    except RulesError:
        # A score may make sense only at the end.
        return None


def _announced(m: Machine) -> list[Frame]:
    return [frame for frame in m.frames if frame[ROUTINE] in m.program.actions]


def _chain(m: Machine, viewer: Viewer) -> list[Data]:
    """The actions that are open to reactions, or waiting on one, oldest first."""
    return [
        {
            "name": m.program.rules.routines[frame[ROUTINE]].name,
            "player": None if frame[ME] == ABSENT else frame[ME],
            "text": tell(describe_action(m, frame), viewer),
            "is_cancelled": frame[STATUS] == CANCELLED,
        }
        for frame in _announced(m)
        if frame[STATUS] in (PENDING, CANCELLED)
    ]


def _decision(m: Machine) -> Data:
    site = m.program.sites[m.question[0]]
    chosen = m.question[2] if site.kind == "choose" else ()
    known = known_to(m, m.asked)
    is_cards = site.is_about_cards
    return {
        "kind": site.kind,
        "player": m.asked,
        "prompt": _prompt(m),
        "chosen": [_card(m, card)["name"] if known >> card & 1 else None for card in chosen]
        if is_cards
        else [],
        "picked": len(chosen),
        "moves": [_move(m, move) for move in m.moves],
    }


def _prompt(m: Machine) -> str:
    site = m.program.sites[m.question[0]]
    if site.kind == "reaction":
        return f"React to this? {tell(describe_action(m, m.frames[m.frames[-1][IT]]), m.asked)}"
    if site.kind == "order":
        return "Choose which effect happens next"
    if site.kind == "confirm":
        return "You may do this"
    if site.kind == "action":
        left = m.values[ACTIONS_LEFT + m.asked]
        if site.has_budget:
            return f"Choose an action ({left} left)"
        return "You may take an action" if site.is_optional else "Choose an action"
    if site.is_ordering:
        return "Choose the next card to put down (the last ends on top)"
    _, into, chosen, least, most = m.question
    is_open_ended = most >= limits.LIST_LENGTH
    amount = f"{least} to {most}" if least else f"up to {most}"
    amount = (f"at least {least}" if least else "any number of") if is_open_ended else amount
    amount = amount if least != most else str(least) if least != 1 else ""
    words = [
        "You may choose" if site.is_optional else "Choose",
        amount or _article(site.noun),
        site.noun,
    ]
    if into != ABSENT:
        whose = "your" if m.program.owner[into] == m.asked else "the"
        words.append(f"for {whose} {m.program.zone_of[into].name}")
    if chosen:
        words.append(f"({len(chosen)} so far)")
    top = m.frames[-1]
    is_heading = top[ROUTINE] in m.program.actions and top[STATUS] in (CHOOSING, PENDING)
    lead = f"{m.program.rules.routines[top[ROUTINE]].name}: " if is_heading else ""
    return lead + " ".join(filter(None, words))


def _article(noun: str) -> str:
    return "an" if noun[:1].lower() in "aeiou" else "a"


def _move(m: Machine, move: Move) -> Data:
    return {
        "label": move.label,
        "action": move.action,
        "cards": list(move.cards),
        "player": move.player,
        "zone": move.zone and {"name": move.zone[0], "owner": move.zone[1]},
        "position": move.position,
        "detail": _detail(m, move),
    }


def _detail(m: Machine, move: Move) -> str:
    """What the move would do, as far as the rules say."""
    routine = next(
        (a.routine for a in m.program.actions.values() if a.routine.name == move.action), None
    )
    if m.program.sites[m.question[0]].kind != "reaction":
        return routine.text if routine else ""
    pending = m.program.rules.routines[m.frames[m.frames[-1][IT]][ROUTINE]].name
    if routine is None:
        return f"Leave {pending} as it is."
    effects = " or ".join(f"{effect}s" for effect in sorted(routine.effects))
    return sentence(f"{effects} {pending}.") if effects else routine.text
