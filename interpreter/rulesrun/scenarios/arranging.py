"""Lays out the table that a test's `given` describes."""

from __future__ import annotations

from rulesrun.check.model import BOX
from rulesrun.check.scenarios import Placement
from rulesrun.runtime import knowledge, outcome
from rulesrun.runtime.machine import Machine
from rulesrun.syntax.diagnostics import mistake


def arrange(m: Machine, placements: list[Placement]) -> None:
    """A listed zone holds exactly its cards, and the same zone of every other player is emptied,
    so that a random deal can't disturb the test. No trigger fires."""
    program = m.program
    piles = [
        (line, outcome.evaluate(m, line.place)) for line in placements if line.faces is not None
    ]
    exact = {program.zone_of[zone] for line, zone in piles if not line.is_on_top}
    homes = {face: z.base for z in program.rules.zones if z not in exact for face in z.starts_with}
    for zone, declared in enumerate(program.zone_of):
        if declared in exact and zone != BOX:
            for card in m.zones[zone][:]:
                _put(m, card, homes.get(m.faces[card], BOX), is_on_top=False)
    placed: set[int] = set()
    for line, zone in piles:
        cards = [_fetch(m, face, placed, line, homes.get(face, BOX)) for face in line.faces or ()]
        for card in reversed(cards):
            _put(m, card, zone, is_on_top=True)
    for zone, pile in enumerate(m.zones):
        # Whoever can't see a zone knows nothing of what the test put there.
        if placed.intersection(pile) or zone in homes.values():
            everything = knowledge.mask_of(pile)
            knowledge.lose_track(m, knowledge.blind_to(m, zone), everything)
    m.clues = {} if piles else m.clues
    for line in placements:
        if line.value:
            m.values[outcome.evaluate(m, line.place)] = outcome.evaluate(m, line.value)


def _fetch(m: Machine, face: int, placed: set[int], line: Placement, home: int) -> int:
    copies = [card for card in range(len(m.where)) if m.faces[card] == face and card not in placed]
    if not copies:
        kind = m.program.rules.faces[face]
        message = f"This needs another `{kind.name}`, but the game has only {kind.count}."
        raise mistake(message, line.span, "Use other cards.")
    card = min(copies, key=lambda c: (m.where[c] != home, m.where[c] != BOX))
    placed.add(card)
    return card


def _put(m: Machine, card: int, zone: int, is_on_top: bool) -> None:
    m.zones[m.where[card]].remove(card)
    m.zones[zone].insert(len(m.zones[zone]) if is_on_top else 0, card)
    m.where[card] = zone
    for index in m.program.tells[zone]:
        m.known[index] |= 1 << card
