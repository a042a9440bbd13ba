"""Lays out the table that a test's `given` describes."""

from __future__ import annotations

from rulesrun.api.state import State
from rulesrun.check.scenario_steps import Placement
from rulesrun.engine import knowledge, secrets, turning
from rulesrun.engine.machine import Machine, lies_face_up
from rulesrun.ir.types import ABSENT, BOX
from rulesrun.lower.build import Build
from rulesrun.scenarios.holding import evaluate
from rulesrun.syntax.diagnostics import mistake


def arrange(state: State, placements: list[Placement]) -> list[int]:
    """A listed zone holds exactly its cards, and the same zone of every other player is emptied,
    so that a random deal can't disturb the test. No trigger fires. Returns the emptied zones."""
    m, build = state.play.m, state.game.build
    zone_of = [zone for zone, _ in build.numbering.zones]
    piles = [(p, zone) for p in placements if p.faces is not None for zone in _zones(state, p)]
    exact = {zone_of[zone] for p, zone in piles if not p.is_on_top and not p.is_kept}
    kept = {zone for line, zone in piles if line.is_kept}
    cleared = [z for z, declared in enumerate(zone_of) if declared in exact and z not in kept]
    emptied = [z for z in cleared if m.zones[z] and all(z != zone for _, zone in piles)]
    homes = [BOX if zone_of[zone] in exact else zone for zone in m.program.first_where]
    for card in [card for zone in cleared if zone != BOX for card in m.zones[zone]]:
        _put(m, card, homes[card], is_on_top=False)
    placed: set[int] = set()
    lots = [
        [_fetch(build, m, face, placed, line, zone, homes) for face in line.faces or ()]
        for line, zone in piles
    ]
    for (line, zone), cards in zip(piles, lots, strict=True):
        for card, is_down in zip(reversed(cards), reversed(line.is_down), strict=True):
            _leave_a_stand_in(build, m, card, homes[card], placed)
            _put(m, card, zone, is_on_top=True, is_down=is_down)
    for zone, pile in enumerate(m.zones):
        # Whoever can't see a zone knows nothing of what the test put there.
        if piles and (placed.intersection(pile) or zone in homes):
            knowledge.lose_track(m, m.program.zones[zone].blind, pile)
    if piles:
        m.clues, m.lacks, m.glimpses, m.blurred = [], [], [], []
        turning.show_tops(m, [n for n, zone in enumerate(zone_of) if zone.shows_top])
    for line in placements:
        if line.value:
            m.values[evaluate(state, line.place)] = evaluate(state, line.value)
    m.final_scores = []
    secrets.forget_all(m)
    return emptied


def _zones(state: State, line: Placement) -> list[int]:
    found = evaluate(state, line.place)
    return found if isinstance(found, list) else [found]


def _fetch(
    build: Build,
    m: Machine,
    face: int,
    placed: set[int],
    line: Placement,
    to: int,
    homes: list[int],
) -> int:
    copies = [card for card in range(len(m.where)) if m.faces[card] == face and card not in placed]
    if not copies:
        kind = build.rules.faces[face]
        message = f"This needs another `{kind.name}`, but the game has only {kind.most}."
        raise mistake(message, line.span, "Use other cards.")
    # Where players have their own copies, each gets their own.
    owners = [m.program.zones[zone].owner for zone in m.program.first_where]
    own = [card for card in copies if owners[card] in (ABSENT, m.program.zones[to].owner)]
    card = min(own or copies, key=lambda c: (m.where[c] != homes[c], m.where[c] != BOX))
    placed.add(card)
    return card


def _leave_a_stand_in(build: Build, m: Machine, card: int, home: int, placed: set[int]) -> None:
    """A zone that the test doesn't mention keeps its size, if there are cards to spare."""
    zone, faces = m.where[card], build.rules.faces
    deck, banned = faces[m.faces[card]].deck, build.numbering.zones[zone][0].never_holds
    spares = (c for c in m.zones[home] if c not in placed and m.faces[c] not in banned)
    spare = next((c for c in spares if faces[m.faces[c]].deck == deck), None)
    if zone not in (home, BOX) and spare is not None:
        _put(m, spare, zone, is_on_top=True, is_down=not lies_face_up(m, card))
        m.zones[zone].insert(m.zones[zone].index(card), m.zones[zone].pop())


def _put(m: Machine, card: int, zone: int, is_on_top: bool, is_down: bool = False) -> None:
    m.zones[m.where[card]].remove(card)
    m.zones[zone].insert(len(m.zones[zone]) if is_on_top else 0, card)
    m.where[card] = zone
    m.known[card] |= m.program.zones[zone].seers
    if m.program.zones[zone].is_mixed:
        turning.lay(m, [card], not is_down)
