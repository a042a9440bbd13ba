"""Ways to play that a rules file declares."""

from __future__ import annotations

from attrs import frozen

from rulesrun.ir.steps import Routine
from rulesrun.ir.values import Function
from rulesrun.syntax.diagnostics import Span

# The built-in bots, each with its usual budget. A strategy plays as one of them.
BOTS = {"random": 0, "greedy": 2, "smart": 100, "expert": 100}


@frozen
class Leaning:
    """Of the moves that it is about, those that rate highest are kept."""

    # 1 for `always` and `highest`, and -1 for `never` and `lowest`.
    sign: int
    # It rates these actions, and perhaps declining, as 1. Or else `rating` rates what is chosen.
    actions: tuple[Routine, ...] = ()
    is_about_declining: bool = False
    rating: Function | None = None
    is_preference: bool = False
    during: tuple[Routine, ...] = ()
    condition: Function | None = None


@frozen
class Strategy:
    name: str
    span: Span
    leanings: tuple[Leaning, ...]
    bot: str
    budget: int

    @property
    def functions(self) -> list[Function]:
        return [f for leaning in self.leanings for f in (leaning.rating, leaning.condition) if f]
