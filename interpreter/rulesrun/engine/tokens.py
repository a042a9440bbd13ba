"""Cards that are created in play. All that can exist are numbered from the start, and those that
don't exist just now wait in a zone that no rule or player can reach."""

from __future__ import annotations

from rulesrun.engine import cards, counters
from rulesrun.engine.faults import Trouble
from rulesrun.engine.machine import Machine, spend
from rulesrun.subset import Fault


def create(m: Machine, count: int, face: int, to: int) -> None:
    """Those that have waited longest go first, since a rule may still speak of one just gone."""
    program = m.program
    spend(m, len(m.zones[program.unmade]))
    spare = [card for card in m.zones[program.unmade] if m.faces[card] == face]
    if count > len(spare):
        raise Fault(Trouble.TOO_MANY_TOKENS, face)
    made = spare[: max(count, 0)]
    counters.reset(m, made)
    cards.move(m, made, to, cards.AS_NEW)
