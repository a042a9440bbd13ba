"""Searches pay for time and memory in steps, so that they stop at the same point everywhere."""

from __future__ import annotations

from attrs import define

from rulesrun.engine.faults import Trouble
from rulesrun.subset import Fault
from rulesrun.syntax import limits

# What a step buys. Long selections and wide tallies cost more, which bounds memory too.
CARDS_PER_STEP = 8
BITS_PER_STEP = 256
STEPS_TO_KEEP = 2


@define
class Budget:
    """The steps of one search, among `cards` cards for the combos of `table`."""

    table: int
    cards: int
    spent: int

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.spent > limits.COMBO_SEARCH:
            raise Fault(Trouble.TOO_MANY_WAYS, self.table, self.cards)

    def handle(self, cards: int) -> None:
        """Pays for a step that goes through so many cards."""
        self.spend(1 + cards // CARDS_PER_STEP)

    def keep(self, cards: int) -> None:
        """Pays for storing so many cards."""
        self.spend(STEPS_TO_KEEP + cards // CARDS_PER_STEP)
