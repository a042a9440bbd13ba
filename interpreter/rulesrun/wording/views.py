"""What one viewer knows about the table, as JSON data. docs/python.md describes each field."""

from __future__ import annotations

from rulesrun.engine import outcome, tables
from rulesrun.engine.flow import is_inside
from rulesrun.engine.imagining import pools_of
from rulesrun.engine.knowledge import clues_of
from rulesrun.engine.machine import DECIDING, OVER, UNFINISHED, Machine, lies_face_up
from rulesrun.engine.records import CANCELLED, PENDING
from rulesrun.ir.reading import counters_in
from rulesrun.ir.teams import grouped
from rulesrun.ir.types import ABSENT, ACTIONS_LEFT, TURN_NUMBER
from rulesrun.lower.build import Build
from rulesrun.subset import Fault
from rulesrun.wording.glimpses import told_of
from rulesrun.wording.moves import Move
from rulesrun.wording.peeking import Peek, is_among, unseen_slots
from rulesrun.wording.present import Present
from rulesrun.wording.prompts import decision
from rulesrun.wording.reasons import action_text
from rulesrun.wording.values import Data, plain_value, tokens_on, zone_id
from rulesrun.wording.words import EVERYTHING, Viewer


def is_asked(m: Machine, viewer: Viewer) -> bool:
    return m.pause == DECIDING and viewer in (m.asked, EVERYTHING)


def view(build: Build, m: Machine, viewer: Viewer, moves: list[Move], together: list[int]) -> Data:
    """`together` are the seats deciding at once. Raises Fault if the winners can't be told."""
    rules = build.rules
    eyes = 1 << viewer if isinstance(viewer, int) else tables.ONLOOKERS
    known = [viewer == EVERYTHING or bool(who & eyes) for who in m.known]
    turn = m.turn if m.turn != ABSENT and is_inside(m, tables.TURNS) else None
    is_open = is_asked(m, viewer) or (m.pause == DECIDING and not build.questions[m.site].is_quiet)
    present = Present(build, m, viewer)
    running = [(rules.routines[f.routine], f) for f in m.frames if f.routine != ABSENT]
    return {
        "seat": viewer if isinstance(viewer, int) else None,
        "players": rules.players,
        "phases": [r.name for r, frame in running if r.kind == "phase" and frame.me == ABSENT],
        "turn": turn,
        "turn_number": m.values[TURN_NUMBER],
        "actions_left": 0 if turn is None else m.values[ACTIONS_LEFT + turn],
        "is_final_round": m.is_final_round,
        "direction": m.direction,
        "players_in": list(m.active),
        "zones": [
            _zone(build, m, zone, viewer, known, present)
            for zone in range(len(m.zones))
            if zone != build.program.unmade
        ],
        "counters": _counters(build, m, viewer),
        "on_show": _on_show(build, m, viewer),
        "clues": [
            {
                "zone": zone_id(build, clue.zone),
                "name": rules.symbols[clue.name].name,
                "has": clue.has,
                "at_least": clue.count,
            }
            for clue in clues_of(m)
        ],
        "unseen": _unseen(build, m, viewer) if isinstance(viewer, int) else [],
        "scores": _scores(build, m, known),
        # The actions that are open to reactions, or waiting on one, oldest first.
        "chain": [
            {
                "name": routine.name,
                "player": None if frame.me == ABSENT else frame.me,
                "text": action_text(build, m, frame, viewer),
                "is_cancelled": frame.status == CANCELLED,
            }
            for routine, frame in running
            if frame.status in (PENDING, CANCELLED)
        ],
        "is_simultaneous": bool(together),
        "waiting_for": list(together) or ([m.asked] if is_open else []),
        "decision": decision(build, m, moves) if is_asked(m, viewer) else None,
        "is_over": m.pause in (OVER, UNFINISHED),
        "is_unfinished": m.pause == UNFINISHED,
        "winners": list(outcome.winners(m)),
    } | ({"teams": teams_of(build, m, viewer)} if rules.teams else {})


def teams_of(build: Build, m: Machine, viewer: Viewer) -> list[list[int]] | None:
    """Those that the rules declare. None while the viewer can't tell them."""
    teams = build.rules.teams
    if teams is None or teams.reading is None:
        return grouped(teams.captains) if teams else None
    viewer = EVERYTHING if m.pause == OVER else viewer
    unshown = (c for c in counters_in(teams.reading) if not c.is_shown and not c.is_private)
    if viewer != EVERYTHING and any(unshown):
        return None
    peek = Peek(build, m, viewer)
    sides = [peek.value(teams.reading, seat) for seat in range(build.rules.players)]
    return None if None in sides else grouped(sides)


def _zone(
    build: Build, m: Machine, zone: int, viewer: Viewer, known: list[bool], present: Present
) -> Data:
    def card(number: int) -> Data:
        name = build.rules.faces[m.faces[number]].name
        return {"name": name, "tokens": tokens_on(build, m, number)} | present.of(number)

    pile = m.zones[zone][::-1]
    declared, extras = build.numbering.zones[zone][0], Data()
    if not is_among(viewer, build.program.zones[zone].size_known_to):
        pile, extras = [card for card in pile if known[card]], {"is_size_hidden": True}
    if declared.shows_top:
        buried = set() if viewer == EVERYTHING else set(pile[1:])
        known = [is_known and card not in buried for card, is_known in enumerate(known)]
        extras["shows_top"] = True
    glimpsed = {glimpse.card for glimpse in m.glimpses}.intersection(pile)
    told = {number: told_of(build, m, viewer, number, known[number]) for number in glimpsed}
    if build.program.zones[zone].is_hand:
        # The order of a hand is its owner's business, and could tell which card came last.
        pile.sort(key=lambda c: str(told.get(c)))
        pile.sort(key=lambda c: (0, m.faces[c], str(card(c))) if known[c] else (1,))
    if row := declared.row:
        key = plain_value(build.rules, row.type, declared.key)
        extras |= {"row": row.name, "key": key}
    if any(told.values()):
        extras["told"] = [told.get(number) for number in pile]
    if build.program.zones[zone].is_mixed:
        extras["is_face_up"] = [lies_face_up(m, number) for number in pile]
    return (
        zone_id(build, zone)
        | extras
        | {
            "sight": declared.sight,
            "count": len(pile),
            "cards": [card(number) if known[number] else None for number in pile],
        }
    )


def _counters(build: Build, m: Machine, viewer: Viewer) -> list[Data]:
    rules, unseen = build.rules, unseen_slots(m, viewer)
    return [
        {
            "name": counter.name,
            "owner": index if counter.holder == "player" else None,
            "value": plain_value(rules, counter.type, m.values[slot]),
        }
        for counter in rules.counters
        if (counter.is_shown or counter.is_private) and counter.holder != "card"
        for index in range(rules.slots(counter.holder))
        if (slot := counter.base + rules.holders(counter, index)[0]) not in unseen
    ]


def _on_show(build: Build, m: Machine, viewer: Viewer) -> list[Data]:
    exhibits, found = build.rules.teaching.exhibits, list[Data]()
    peek = Peek(build, m, viewer) if exhibits else None
    for exhibit in exhibits:
        for seat in range(build.rules.players) if exhibit.is_personal else [ABSENT]:
            if peek and peek.value(exhibit.condition, seat):
                value = peek.value(exhibit.value, seat)
                if value is not None:
                    words = peek.in_words(exhibit.value.type, value)
                    owner = None if seat == ABSENT else seat
                    found.append({"name": exhibit.name, "owner": owner, "value": words})
    return found


def _unseen(build: Build, m: Machine, seat: int) -> list[Data]:
    """Leaves out each deck's largest pool: that one is just all the cards not accounted for."""
    faces, found = build.rules.faces, []
    pools = pools_of(m, seat, [False] * len(m.where))
    largest = {faces[m.faces[card]].deck: pool for pool in sorted(pools, key=len) for card in pool}
    for pool in (pool for pool in pools if pool not in largest.values()):
        places = [m.where[card] for card in pool]
        if not all(is_among(seat, m.program.zones[zone].size_known_to) for zone in places):
            continue
        names = [faces[face].name for face in sorted(m.faces[card] for card in pool)]
        zones = [zone_id(build, z) | {"count": places.count(z)} for z in dict.fromkeys(places)]
        found.append({"cards": names, "zones": zones})
    return found


def _scores(build: Build, m: Machine, known: list[bool]) -> list[int] | None:
    """Before the end, scores are shown only if they rest on no card that the viewer can't see."""
    rule = build.rules.score
    if m.pause != OVER:
        piles = zip(build.numbering.zones, m.zones, strict=True)
        read = (c for (zone, _), pile in piles if rule and zone in rule.zones_read for c in pile)
        if rule is None or not build.rules.shows_scores or not all(known[card] for card in read):
            return None
    try:
        return list(outcome.scores(m))
    except Fault:
        # A score may make sense only at the end.
        return None
